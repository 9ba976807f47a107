// Columns over time, each a stack of counts. Only the columns are SVG, and stretch with the page;
// the axes are text, so that they stay legible on a phone.
import { h } from '../lib/dom.js';
import { number } from '../lib/format.js';

/**
 * @template T
 * @typedef {{name: string, tone: string, value: (item: T) => number}} Series
 */

/** A round and even number, so that the middle line has a whole one too. @param {number} most */
function scaleFor(most) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(most / 2)));
  const half = [1, 2, 3, 4, 5, 6, 8, 10].find((digit) => 2 * digit * power >= most) ?? 10;
  return 2 * half * power;
}

/** @param {{name: string, tone: string}[]} series */
export const legend = (series) =>
  h(
    'ul.legend.inline.small.muted',
    series.map(({ name, tone }) => h('li', h('i', { class: tone }), name)),
  );

/**
 * @template T
 * @param {string} summary What it shows, for those who cannot see it.
 * @param {T[]} items @param {(item: T) => string} label @param {Series<T>[]} series
 */
export function columnPlot(summary, items, label, series) {
  const total = (/** @type {T} */ item) => series.reduce((sum, { value }) => sum + value(item), 0);
  const top = scaleFor(Math.max(1, ...items.map(total)));
  const column = (/** @type {T} */ item, /** @type {number} */ x) => {
    let y = top;
    const parts = series.map(({ tone, value }) => {
      y -= value(item);
      return h('rect', { x: x + 0.1, y, width: 0.8, height: value(item), class: tone });
    });
    const words = series.map(({ name, value }) => `${number(value(item))} ${name.toLowerCase()}`);
    const title = h('title', `${label(item)}: ${words.join(', ')}`);
    return h('g', title, h('rect.behind', { x, y: 0, width: 1, height: top }), parts);
  };
  const levels = [top, top / 2, 0];
  const box = { viewBox: `0 0 ${items.length} ${top}`, preserveAspectRatio: 'none' };
  const texts = (/** @type {string} */ selector, /** @type {string[]} */ all) =>
    h(
      selector,
      { 'aria-hidden': 'true' },
      all.map((text) => h('span', text)),
    );
  return h(
    'div.column-plot.small.muted',
    texts('div.levels', levels.map(number)),
    h(
      'svg',
      { ...box, role: 'img', 'aria-label': summary },
      levels.map((y) => h('line', { x1: 0, x2: items.length, y1: y, y2: y })),
      items.map(column),
    ),
    texts('div.ends', [items[0], items[items.length - 1]].map(label)),
  );
}

/** A number beside a bar of that length. @param {number} value @param {number} most @param {string} tone */
export const bar = (value, most, tone, words = number(value)) =>
  h(
    'span.measure',
    h('span', { class: value === 0 && 'muted' }, words),
    h(
      'svg',
      { viewBox: `0 0 ${most || 1} 1`, preserveAspectRatio: 'none', 'aria-hidden': 'true' },
      h('rect', { width: value, height: 1, class: tone }),
    ),
  );
