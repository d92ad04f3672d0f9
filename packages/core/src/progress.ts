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
