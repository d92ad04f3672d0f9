import type { Progress, ProgressEvent } from '@covtinet/core';
import type CliProgress from 'cli-progress';
import { createRequire } from 'node:module';

/** Away from a terminal, a stage gets a line this often. */
const LINE_INTERVAL_MS = 15_000;

const compact = (value: number): string =>
  value.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** Shows a bar with rate and time left on a terminal, and occasional lines elsewhere. */
export class ProgressDisplay {
  /** Applied to every line. */
  reword = (message: string): string => message;
  #bar?: CliProgress.SingleBar;
  #stage?: { name: string; since: number; from: number; lastLine: number };

  constructor(private readonly stream: NodeJS.WriteStream) {}

  show(event: ProgressEvent): void {
    if (event.type === 'note') return this.line(event.message);
    const now = performance.now();
    if (this.#stage?.name !== event.stage) {
      this.clear();
      this.#stage = { name: event.stage, since: now, from: event.done, lastLine: now };
    }
    const rate = ((event.done - this.#stage.from) * 1000) / (now - this.#stage.since);
    if (this.stream.isTTY) {
      this.#draw(event, rate);
    } else if (now - this.#stage.lastLine >= LINE_INTERVAL_MS) {
      this.#stage.lastLine = now;
      this.line(`${event.stage}: ${describe(event, rate)}`);
    }
  }

  line(message: string): void {
    this.clear();
    this.stream.write(`${this.reword(message).replace(/[^\P{Cc}\n]+/gu, ' ')}\n`);
  }

  clear(): void {
    this.#bar?.stop();
    this.#bar = undefined;
  }

  #draw(event: Progress, rate: number): void {
    const payload = { stage: event.stage, detail: describe(event, rate) };
    if (this.#bar) return this.#bar.update(event.done, payload);
    // Only a terminal needs it, and every command would wait for it to load.
    const cliProgress = createRequire(import.meta.url)('cli-progress') as typeof CliProgress;
    this.#bar = new cliProgress.SingleBar({
      stream: this.stream,
      format: event.total ? '{stage} [{bar}] {detail}' : '{stage}: {detail}',
      barsize: 20,
      clearOnComplete: true,
      linewrap: true,
    });
    this.#bar.start(event.total ?? 0, event.done, payload);
  }
}

function describe({ done, total, unit }: Progress, rate: number): string {
  const parts = [total ? `${Math.floor((100 * done) / total)}%` : `${compact(done)} ${unit}`];
  if (rate > 0 && Number.isFinite(rate)) {
    parts.push(`${compact(rate)} ${unit}/s`);
    if (total) parts.push(`${duration((total - done) / rate)} left`);
  }
  return parts.join(', ');
}

function duration(seconds: number): string {
  return seconds < 120 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}
