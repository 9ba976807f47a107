// The causes that cost most, of each sort.
import { badge, joined, section, table, when } from '../../components/basics.js';
import { bar } from '../../components/column-plot.js';
import { causeBadge, issueLink } from '../../components/labels.js';
import { h } from '../../lib/dom.js';
import { count, day, duration, number, percent } from '../../lib/format.js';
import { to } from '../../lib/router.js';
import { pageState, redraw } from '../../lib/screen.js';

/** @import {Child} from '../../lib/dom.js' */
/** @import {Column} from '../../components/basics.js' */
/** @import {CauseRow, Scorecard} from '../../lib/types.js' */

/** A lead acts on the worst few. The most is the server's limit. */
const [FIRST_ROWS, MOST_ROWS] = [10, 1000];

const rowState = () => pageState('listed causes', { rows: FIRST_ROWS });

/** How many causes each list holds. */
export const listedCauses = () => rowState().rows;

/** @param {number} shown @param {number} total */
function rest(shown, total) {
  const onclick = () => {
    rowState().rows = Math.min(Math.max(listedCauses(), total), MOST_ROWS);
    redraw();
  };
  const more = number(Math.min(total, MOST_ROWS) - shown);
  return shown < MOST_ROWS
    ? h('button.button.quiet', { type: 'button', onclick }, `Show ${more} more`)
    : h('span.muted', `These are the first ${number(shown)} of ${number(total)}.`);
}

/** @param {{cause: CauseRow}} item */
const title = ({ cause }) => [
  h('a', { href: to.cause(cause.id) }, cause.title),
  cause.state !== 'active' && [' ', causeBadge(cause)],
];

/** @param {{cause: CauseRow}} item */
function keeper({ cause }) {
  const { owner, issue } = cause.triage;
  return joined([owner ?? h('span.muted', 'No owner'), issue && issueLink(issue)]);
}

/**
 * @template {{cause: CauseRow}} T
 * @param {{name: string, remark: Child, nothing: string}} words
 * @param {{total: number, items: T[]}} list @param {Column<T>[]} columns
 */
function ranking({ name, remark, nothing }, { total, items }, columns) {
  const all = () =>
    table(name, items, ({ cause }) => cause.id, [
      ['Cause', title, 'text'],
      ...columns,
      ['Owner', keeper],
    ]);
  return section(
    name,
    total > 0 && h('span.muted.small', remark),
    h(
      'div.card',
      total > 0 ? all() : h('p.padded.muted', nothing),
      total > items.length && h('div.more.part', rest(items.length, total)),
    ),
  );
}

/** @param {Scorecard} scorecard */
export function flakyCauses({ flaky }) {
  const { requests: all } = flaky;
  const remark =
    all > 0
      ? 'A request is blocked if the cause failed any of its builds, even one that the gate excused.'
      : 'No pull request had a build in this period, so what these cost is not known.';
  const blocked = (/** @type {{requests: number}} */ { requests }) =>
    bar(requests, all, 'is-flaky', `${number(requests)} of ${number(all)}`);
  /** @type {Column<Scorecard['flaky']['items'][0]>[]} */
  const costs = [
    ['Requests blocked', blocked, 'number'],
    ['Their builds', ({ builds }) => number(builds), 'number'],
  ];
  return ranking(
    { name: 'Flakiest causes', remark, nothing: 'No cause is known to be flaky.' },
    flaky,
    [
      ...(all > 0 ? costs : []),
      ['Runs that fail', ({ cause: { rate } }) => rate !== null && percent(rate), 'number'],
    ],
  );
}

/** @param {string} project @param {Scorecard} scorecard */
export function disabledTests(project, { disabled }) {
  /** @typedef {Scorecard['disabled']['items'][0]} Item */
  const words = {
    name: 'Tests that are still off',
    remark: joined([
      'Turned off or removed while they failed, in this period or before',
      disabled.forgotten > 0 && `${count(disabled.forgotten, 'cause')} forgotten`,
    ]),
    nothing: 'No test that was turned off while it failed is still off.',
  };
  const names = (/** @type {Item} */ { tests, test_count: total }) => [
    joined(
      tests.map((name) => h('a', { href: to.test(project, name) }, name)),
      ', ',
    ),
    total > tests.length && ` and ${number(total - tests.length)} more`,
  ];
  const offSince = (/** @type {Item} */ { since, forgotten }) => [
    since === null ? h('span.muted', 'not known') : when(since, day),
    forgotten && [
      ' ',
      badge('warn', 'clock', 'Forgotten', 'Off for a week or more, with no issue.'),
    ],
  ];
  return ranking(words, disabled, [
    ['Tests', names, 'text'],
    ['Off since', offSince, 'number'],
  ]);
}

/** @param {Scorecard} scorecard */
export function slowdowns({ slowdowns: list }) {
  /** @typedef {Scorecard['slowdowns']['items'][0]} Item */
  const total = list.seconds_per_night;
  const words = {
    name: 'Slowdowns',
    remark:
      total > 0 &&
      `Those that are active cost about ${duration(total)} of machine time each night, over all configurations.`,
    nothing: 'No slowdown is active.',
  };
  const cost = (/** @type {Item} */ { seconds_per_night: seconds, limit_share: share }) =>
    share === null
      ? bar(seconds, total, 'is-slow', duration(seconds))
      : h('span.muted', 'near its limit');
  return ranking(words, list, [
    ['Cost a night', cost, 'number'],
    ['Since', ({ cause }) => when(cause.onset, day), 'number'],
  ]);
}
