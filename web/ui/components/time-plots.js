// Run times, one plot to a configuration, with each step and the time limit marked.
import { loadList } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { count, day, dayAndTime, duration } from '../lib/format.js';
import { to } from '../lib/router.js';
import { joined } from './basics.js';
import { onSite } from './labels.js';
import { listed } from './states.js';

/** @import {Item} from '../lib/types.js' */
/** @typedef {Item<'/projects/{project}/times'>} Times */
/** @typedef {{x: (index: number) => number, y: (seconds: number) => number}} Scale */

const [WIDTH, HEIGHT] = [360, 130];
const [LEFT, RIGHT, TOP, BOTTOM] = [46, 352, 16, 110];
/** A limit that is further off would flatten the times, so it is only named. */
const FARTHEST_LIMIT = 4;

/** @type {Record<NonNullable<Times['limit']>['source'], string>} */
const LIMIT_SOURCES = {
  stated: 'ctest printed this limit',
  timeout: 'The test has timed out at this limit',
  setting: 'The default limit in the build’s settings',
  others: 'Other tests have timed out at this limit',
};

/** @param {number} factor */
const times = (factor) => `${factor.toFixed(factor < 9.95 ? 1 : 0)}×`;

/** @param {Times} row @param {Scale} scale */
function stepMarks({ runs, steps }, { x }) {
  const place = (/** @type {number | null} */ build) => runs.findIndex((r) => r.build_id === build);
  return steps.map(({ cause, first_build: first, back_build: back, factor }) => {
    if (place(first) < 0) return null;
    const from = x(place(first) - 0.5);
    const until = place(back) < 0 ? RIGHT : x(place(back) - 0.5);
    const label = { x: Math.min(from + 3, RIGHT - 26), y: TOP - 5 };
    return h(
      'g.step',
      h('rect', { x: from, y: TOP, width: until - from, height: BOTTOM - TOP }),
      h('line', { x1: from, x2: from, y1: TOP, y2: BOTTOM }),
      h('a', { href: to.cause(cause), tabindex: -1 }, h('text', label, times(factor))),
    );
  });
}

/** @param {Times} row @param {Scale} scale */
const runMarks = ({ runs }, { x, y }) => [
  h('polyline', { points: runs.map((run, i) => `${x(i)},${y(run.seconds)}`).join(' ') }),
  runs.map(({ build_id: build, start, seconds, status }, i) =>
    h(
      'a',
      { href: to.build(build), tabindex: -1 },
      h('title', `${dayAndTime(start)}: ${duration(seconds)}, ${status}`),
      h('circle', { cx: x(i), cy: y(seconds), r: 2.5, class: status !== 'passed' && 'failed' }),
    ),
  ),
];

/** @param {Times} row */
function plot(row) {
  const { runs, limit } = row;
  const longest = Math.max(...runs.map((run) => run.seconds));
  const ceiling = limit && limit.seconds <= FARTHEST_LIMIT * longest ? limit.seconds : 0;
  const top = Math.max(longest, ceiling);
  /** @type {Scale} */
  const scale = {
    x: (index) => LEFT + ((index + 0.5) * (RIGHT - LEFT)) / runs.length,
    y: (seconds) => BOTTOM - ((BOTTOM - TOP - 6) * seconds) / top,
  };
  const level = (/** @type {number} */ seconds, /** @type {string} */ words) => [
    h('line', { x1: LEFT, x2: RIGHT, y1: scale.y(seconds), y2: scale.y(seconds) }),
    h('text.end', { x: LEFT - 5, y: scale.y(seconds) + 3 }, words),
  ];
  const isClear = !ceiling || Math.abs(longest - ceiling) > top / 7;
  return h(
    'svg',
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, 'aria-hidden': 'true' },
    h('g.axis', level(0, '0'), isClear && level(longest, duration(longest))),
    h('text', { x: LEFT, y: HEIGHT - 5 }, day(runs[0].start)),
    h('text.end', { x: RIGHT, y: HEIGHT - 5 }, day(runs[runs.length - 1].start)),
    stepMarks(row, scale),
    ceiling > 0 && h('g.limit', level(ceiling, 'Limit')),
    runMarks(row, scale),
  );
}

/** What the plot shows, in words. @param {Times} row */
function caption({ runs, steps, limit }) {
  const step = steps.at(-1);
  const which = runs.length > 1 ? `the last of ${count(runs.length, 'run')}` : 'its only run';
  return joined([
    `${duration(runs[runs.length - 1].seconds)} in ${which}`,
    step &&
      h(
        'a',
        { href: to.cause(step.cause) },
        step.back_build
          ? `was ${times(step.factor)} slower for a time`
          : `${times(step.factor)} its former ${duration(step.usual_seconds)}`,
      ),
    limit &&
      h(
        'span',
        { title: LIMIT_SOURCES[limit.source] },
        limit.source === 'others' ? 'limit perhaps ' : 'limit ',
        duration(limit.seconds),
      ),
  ]);
}

/** @param {Times} row */
const figure = (row) =>
  h(
    'li.plot',
    { key: row.configuration },
    h('h3.clip', row.name, onSite(row.site, row.branch)),
    row.runs.length > 0
      ? [plot(row), h('p.muted.small', caption(row))]
      : h('p.muted.small', 'Its runs report no time.'),
  );

/**
 * Without a test, the times are those of all passing tests together.
 * @param {{project: string, test?: string, cause?: string, configuration?: number}} params
 */
export function timePlots(params) {
  const rows = loadList('/projects/{project}/times', { ...params, limit: 6 });
  const nothing = h('p.padded.muted', 'No recent build of a followed branch ran it.');
  return h(
    'div.card',
    listed(rows, (items) => h('ul.plots.padded', items.map(figure)), nothing),
  );
}
