import type { RunResult } from '@covtinet/experiments';
import { lineChart } from '../charts.js';
import { sideBySide, type Block, type Section } from '../document.js';
import { LINE_COLOURS } from '../theme.js';

export type History = RunResult['history'];

/** Of the first few of `models` that have epochs. `scope` says which of their runs these are. */
export function learningCurves(models: { name: string; history: History }[], scope: string): Section {
  const shown = models.filter(({ history }) => history.length > 0).slice(0, LINE_COLOURS.length);
  const curve = (title: string, y: string, read: (epoch: History[number]) => number | undefined): Block[] => {
    const points = shown.flatMap(({ name, history }) =>
      history.map((epoch) => ({ x: epoch.epoch, y: read(epoch) ?? null, line: name })),
    );
    const about = `After each epoch of ${scope}.`;
    return points.some((point) => point.y !== null)
      ? [lineChart({ title, about }, points, { x: 'epoch', y })]
      : [];
  };
  const curves = [
    ...curve('Training loss', 'loss', ({ loss }) => loss),
    ...curve('Validation score', 'score that picks the epoch', ({ valid }) => valid?.score),
  ];
  return { title: 'Learning curves', blocks: curves.length > 0 ? [sideBySide(curves)] : [] };
}
