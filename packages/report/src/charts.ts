// Users' text goes only into a chart's values, and never into an expression. All but a large matrix fit a phone.
import type { TopLevelSpec } from 'vega-lite';
import { sum, type Block, type Caption } from './document.js';
import { shortNames, wrapped } from './short-names.js';
import { BLUE, COLOURS, FONTS, LINE_COLOURS, ORANGE } from './theme.js';

const [INK] = COLOURS.ink;
const [SOFT] = COLOURS.soft;
const [RULE] = COLOURS.rule;
const WORDING = { labelFontSize: 12, labelColor: INK, labelLimit: 0 };

const CONFIG = {
  font: FONTS,
  background: COLOURS.paper[0],
  view: { stroke: null },
  text: { color: INK, fontSize: 12 },
  axis: {
    ...WORDING,
    titleFontSize: 12,
    titleFontWeight: 'normal',
    titleColor: SOFT,
    gridColor: RULE,
    domainColor: SOFT,
    tickColor: SOFT,
  },
  legend: { ...WORDING, orient: 'bottom', direction: 'vertical', title: null },
  range: { category: LINE_COLOURS },
};

/** The most letters of a name beside an axis, and of one that has a line to itself. */
const AXIS_LETTERS = 24;
const LINE_LETTERS = 36;

const chart = (caption: Caption, values: object[], spec: object): Block => ({
  type: 'chart',
  ...caption,
  spec: {
    description: caption.title,
    width: 270,
    height: 180,
    config: CONFIG,
    data: { values },
    ...spec,
  } as TopLevelSpec,
});

interface Axes {
  x: string;
  y: string;
  format?: string;
  zero?: boolean;
}

function encode(
  values: { x: string | number }[],
  { x, y, format, zero = false }: Axes,
): Record<'x' | 'y', object> {
  const isCrowded = typeof values[0]?.x === 'string' && new Set(values.map((value) => value.x)).size > 4;
  const axis = { labelAngle: isCrowded ? -90 : 0, labelOverlap: true, labelSeparation: isCrowded ? 1 : 6 };
  return {
    x: { field: 'x', type: 'ordinal', sort: null, title: x, axis },
    y: { field: 'y', type: 'quantitative', title: y, scale: { zero }, axis: { format, tickCount: 5 } },
  };
}

/** Lines of `y` over `x`, one for each `line`. Each has its own colour and its own shape of point. */
export function lineChart(
  caption: Caption,
  values: { x: string | number; y: number | null; line: string }[],
  axes: Axes,
): Block {
  const lines = [...new Set(values.map(({ line }) => line))];
  const names = shortNames(lines, LINE_LETTERS);
  const byLine = { field: 'line', type: 'nominal', scale: { domain: names } };
  return chart(
    caption,
    values.map((value) => ({ ...value, line: names[lines.indexOf(value.line)] })),
    {
      encoding: { ...encode(values, axes), color: byLine },
      layer: [
        { mark: 'line' },
        { mark: { type: 'point', filled: true, opacity: 1, size: 45 }, encoding: { shape: byLine } },
      ],
    },
  );
}

/** Columns of `y` over `x`. A `pale` one is lighter. */
export function columnChart(
  caption: Caption,
  values: { x: string; y: number | null; pale: boolean }[],
  axes: Axes,
): Block {
  const { x, y } = encode(values, { ...axes, zero: true });
  return chart(caption, values, {
    mark: { type: 'bar', color: SOFT },
    encoding: {
      x: { ...x, scale: { domain: values.map((value) => value.x) } },
      y,
      opacity: { condition: { test: 'datum.pale', value: 0.35 }, value: 1 },
    },
  });
}

/** A bar for each name, of a share from 0 to 1. */
export function barChart(caption: Caption, bars: { name: string; share: number }[], title: string): Block {
  const names = shortNames(
    bars.map(({ name }) => name),
    AXIS_LETTERS,
  );
  return chart(
    caption,
    bars.map(({ share }, at) => ({ name: names[at], share })),
    {
      width: 150,
      height: { step: 18 },
      mark: { type: 'bar', color: BLUE },
      encoding: {
        y: { field: 'name', type: 'nominal', sort: null, title: null },
        x: {
          field: 'share',
          type: 'quantitative',
          title,
          scale: { domain: [0, 1] },
          axis: { format: '.0%', tickCount: 2 },
        },
      },
    },
  );
}

const LINE_HEIGHT = 15;

/** A point and its interval for each name. A name stands above its interval, so that it is never cut. */
export function intervalChart(
  caption: Caption,
  points: { name: string; score: number; interval: [number, number] }[],
  title: string,
): Block {
  let height = 0;
  const values = points.map(({ name, score, interval: [low, high] }) => {
    const lines = wrapped(name, LINE_LETTERS + 6);
    const top = height;
    height += LINE_HEIGHT * lines.length + 20;
    return { lines, top, level: height - 14, score, low, high };
  });
  const x = {
    type: 'quantitative',
    title,
    scale: { zero: false },
    axis: { format: '.1~%', tickCount: 5, labelFlush: false },
  };
  const inPixels = (field: string): object => ({ field, type: 'quantitative', scale: null, axis: null });
  return chart(caption, values, {
    width: 310,
    height,
    layer: [
      { mark: { type: 'rule', color: RULE }, encoding: { y: inPixels('level') } },
      {
        mark: { type: 'rule', color: BLUE, strokeWidth: 2 },
        encoding: { x: { ...x, field: 'low' }, x2: { field: 'high' }, y: inPixels('level') },
      },
      {
        mark: { type: 'circle', color: BLUE, size: 80, opacity: 1 },
        encoding: { x: { ...x, field: 'score' }, y: inPixels('level') },
      },
      {
        mark: { type: 'text', align: 'left', baseline: 'top', lineHeight: LINE_HEIGHT },
        encoding: { x: { value: 2 }, y: inPixels('top'), text: { field: 'lines' } },
      },
    ],
  });
}

/** Counts by true label and answer, shaded by their share of the row. The columns begin with the rows' labels. */
export function matrixChart(caption: Caption, columns: string[], counts: number[][]): Block {
  const names = shortNames(columns, AXIS_LETTERS);
  const values = counts.flatMap((row, truth) =>
    row.map((count, answer) => ({
      truth: names[truth],
      answer: names[answer],
      count: count === 0 ? '' : String(count),
      colour: truth === answer ? BLUE : ORANGE,
      // The root keeps a rare error visible.
      shade: 0.7 * Math.sqrt(count / (sum(row) || 1)),
    })),
  );
  const digits = Math.max(...values.map(({ count }) => count.length));
  const step = Math.max(7 * digits + 6, 20, Math.min(56, Math.floor(180 / columns.length)));
  const fits = names.every(({ length }) => 7.5 * length < step);
  const labels = { type: 'nominal', sort: null };
  const axis = { domain: false, ticks: false, labelPadding: 5 };
  return chart(caption, values, {
    width: { step },
    height: { step },
    encoding: {
      y: { ...labels, field: 'truth', title: 'true label', axis },
      x: {
        ...labels,
        field: 'answer',
        title: 'answer',
        axis: { ...axis, orient: 'top', labelAngle: fits ? 0 : -90 },
      },
    },
    layer: [
      {
        mark: { type: 'rect', stroke: RULE, aria: false },
        encoding: {
          fill: { field: 'colour', type: 'nominal', scale: null },
          fillOpacity: { field: 'shade', type: 'quantitative', scale: null },
        },
      },
      {
        mark: { type: 'text', fontSize: step < 30 ? 11 : 12 },
        transform: [{ filter: "datum.count !== ''" }],
        encoding: { text: { field: 'count' } },
      },
    ],
  });
}

export async function toSvg(spec: TopLevelSpec): Promise<string> {
  const vega = await import('vega');
  const { compile } = await import('vega-lite');
  // With no canvas, Vega takes every character for 0.8 em, and leaves wide margins.
  const width = ({ fontSize = 12 }: { fontSize?: number }, text: unknown): number =>
    fontSize * (0.6 * String(text).length + 0.15 * (String(text).match(/\p{Lu}/gu)?.length ?? 0));
  Object.assign(Reflect.get(vega, 'textMetrics'), { width });
  return new vega.View(vega.parse(compile(spec).spec), { renderer: 'none' }).toSVG();
}
