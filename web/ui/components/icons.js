import { h } from '../lib/dom.js';

// Strokes on a 16 × 16 grid.
const RING = 'M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5';
const PATHS = {
  alert: `${RING}M8 5v3.5M8 11v.01`,
  ban: `${RING}M3.6 3.6l8.8 8.8`,
  check: 'M3 8.5l3.25 3.25L13 4.75',
  chevron: 'M6 3.5L10.5 8L6 12.5',
  clock: `${RING}M8 4.75V8l2.25 1.5`,
  close: 'M4 4l8 8M12 4l-8 8',
  commit: 'M8 5.25a2.75 2.75 0 1 0 0 5.5a2.75 2.75 0 0 0 0-5.5M1 8h4.25M10.75 8H15',
  copy: 'M5.75 5.75h8v8h-8zM10.25 3.5V2.25h-8v8H3.5',
  dash: 'M4 8h8',
  down: 'M3.5 6L8 10.5L12.5 6',
  external: 'M6.5 3.25H3.25v9.5h9.5V9.5M9.25 2.75h4v4M13 3L7.5 8.5',
  flaky: 'M1.5 8h2.25l2-4.5l4 9l2-4.5h2.75',
  info: `${RING}M8 7.5V11M8 5v.01`,
  keyboard: 'M1.75 3.75h12.5v8.5H1.75zM5 9.75h6M4.75 6.5v.01M8 6.5v.01M11.25 6.5v.01',
  link: 'M6.5 9.5l3-3M7 4.5l1-1a3.18 3.18 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.18 3.18 0 0 1 3.5 8l1-1',
  log: 'M2.5 3.5h11M2.5 6.5h7M2.5 9.5h11M2.5 12.5h5',
  merge: 'M4 2v12M4 3.5C4 7 7 9 13 9M10.75 6.5L13.25 9l-2.5 2.5',
  mute: 'M2 6h2.5L8 3v10l-3.5-3H2zM11 6.25l3.5 3.5M14.5 6.25L11 9.75',
  note: 'M2.25 2.75h11.5v8.5H7.5l-3 2.5v-2.5H2.25z',
  passed: `${RING}M5.25 8.25l2 2l3.5-4`,
  person: 'M8 2.25a2.75 2.75 0 1 0 0 5.5a2.75 2.75 0 0 0 0-5.5M2.75 14c.5-5 10-5 10.5 0',
  question: `${RING}M6.25 6.4c0-2.2 3.5-2.2 3.5 0C9.75 7.6 8 7.6 8 9M8 11.25v.01`,
  repeat: 'M2.75 8a5.25 5.25 0 1 0 1.75-3.9M4.25 1.5v2.9h2.9',
  search: 'M7 2.25a4.75 4.75 0 1 0 0 9.5a4.75 4.75 0 0 0 0-9.5M10.5 10.5L14 14',
  server: 'M2.25 2.75h11.5v4H2.25zM2.25 9.25h11.5v4H2.25zM4.75 4.75v.01M4.75 11.25v.01',
  setting: 'M2 4.5h12M2 11.5h12M5.5 2.5v4M10.5 9.5v4',
  theme: `${RING}v12.5M8 5h5M8 8h6M8 11h5`,
  up: 'M3.5 10L8 5.5l4.5 4.5',
  warning: 'M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01',
};

/** @typedef {keyof typeof PATHS} IconName */

/** A decoration: the words beside it carry the meaning. @param {IconName} name */
export const icon = (name) =>
  h('svg.icon', { viewBox: '0 0 16 16', 'aria-hidden': 'true' }, h('path', { d: PATHS[name] }));
