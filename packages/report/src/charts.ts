import type { TopLevelSpec } from 'vega-lite';
import type { Block } from './document.js';

export const FONTS = "system-ui, 'Segoe UI', Helvetica, Arial, 'Noto Sans Bengali', sans-serif";

const CONFIG = {
  font: FONTS,
  background: 'white',
  view: { stroke: null },
  axis: {
    labelFontSize: 12,
    titleFontSize: 12,
    titleFontWeight: 'normal',
    gridColor: '#e6e8eb',
    labelLimit: 260,
  },
  legend: { orient: 'bottom', direction: 'vertical', title: null, labelFontSize: 12, labelLimit: 340 },
};

/** A Vega-Lite chart of `values`. Users' text goes only into those, and never into an expression. */
export function chart(title: string, values: object[], spec: object): Block {
  return {
    type: 'chart',
    title,
    spec: { width: 340, height: 190, config: CONFIG, data: { values }, ...spec } as TopLevelSpec,
  };
}

/** Lines of `y` over `x`, one for each `line`. */
export function lineChart(
  title: string,
  values: { x: string | number; y: number | null; line: string }[],
  axes: { x: string; y: string; format?: string; zero?: boolean },
): Block {
  const lines = [...new Set(values.map(({ line }) => line))];
  return chart(title, values, {
    mark: { type: 'line', point: true },
    encoding: {
      x: {
        field: 'x',
        type: 'ordinal',
        title: axes.x,
        axis: { labelAngle: 0, labelOverlap: true, labelSeparation: 6 },
      },
      y: {
        field: 'y',
        type: 'quantitative',
        title: axes.y,
        scale: { zero: axes.zero ?? false },
        axis: { format: axes.format },
      },
      color: { field: 'line', type: 'nominal', sort: null, ...(lines.length === 1 && { legend: null }) },
    },
  });
}

export async function toSvg(spec: TopLevelSpec): Promise<string> {
  const vega = await import('vega');
  const { compile } = await import('vega-lite');
  // With no canvas, Vega takes every character for 0.8 em, and cuts labels short.
  const width = ({ fontSize = 12 }: { fontSize?: number }, text: unknown): number =>
    0.6 * fontSize * String(text).length;
  Object.assign(Reflect.get(vega, 'textMetrics'), { width });
  return new vega.View(vega.parse(compile(spec).spec), { renderer: 'none' }).toSVG();
}
