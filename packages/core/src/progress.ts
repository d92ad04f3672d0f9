/** How far a long stage has come. `total` is missing when it is not known in advance. */
export interface Progress {
  type: 'progress';
  stage: string;
  done: number;
  total?: number;
  unit: string;
}

/** A fact that the user should hear, such as the count of skipped rows. */
export interface Note {
  type: 'note';
  message: string;
  /** It tells how a job is going, and nothing of its data or result, so a larger job may leave it out. */
  detail?: boolean;
  /** For a note about some of the texts: how many, and what of them. Callers can add these up. */
  tally?: { count: number; remark: string };
}

export type ProgressEvent = Progress | Note;

/** Accepted by every long-running function. */
export interface RunControl {
  signal?: AbortSignal;
  onProgress?: (event: ProgressEvent) => void;
}

export function note({ onProgress }: RunControl, message: string): void {
  onProgress?.({ type: 'note', message });
}

export function noteDetail({ onProgress }: RunControl, message: string): void {
  onProgress?.({ type: 'note', message, detail: true });
}

/** Notes a remark such as "were cut short." about `count` of `total` texts. */
export function noteTexts({ onProgress }: RunControl, count: number, total: number, remark: string): void {
  onProgress?.({ type: 'note', message: `${count} of ${total} texts ${remark}`, tally: { count, remark } });
}
