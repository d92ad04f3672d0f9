export const FONTS = "system-ui, 'Segoe UI', Helvetica, Arial, 'Noto Sans Bengali', sans-serif";

/** Each colour in the light theme, which the chart files have, and in the dark one. */
export const COLOURS = {
  paper: ['#ffffff', '#15181d'],
  ink: ['#1c2430', '#e4e7eb'],
  soft: ['#566070', '#a5aeba'],
  rule: ['#dfe2e7', '#343a43'],
  panel: ['#f5f7fa', '#1f242b'],
  link: ['#1a5fb4', '#8ab8f5'],
} as const;

export const BLUE = '#3584e4';
export const ORANGE = '#e66100';

/** These show on either paper. A chart has no more lines than this, so that no colour repeats. */
export const LINE_COLOURS = [BLUE, ORANGE, '#26a269', '#c061cb', '#b8960c', '#8b94a1'];
