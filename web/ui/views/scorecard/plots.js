// Open causes over time, and how long fixes take.
import { fold, section, table } from '../../components/basics.js';
import { bar, columnPlot, legend } from '../../components/column-plot.js';
import { h } from '../../lib/dom.js';
import { count, day, number, span } from '../../lib/format.js';

/** @import {Child} from '../../lib/dom.js' */
/** @import {Score, Scorecard} from '../../lib/types.js' */
/** @typedef {Scorecard['trend'][0]} Point */

/** @type {import('../../components/column-plot.js').Series<Point>[]} */
const SERIES = [
  { name: 'Steady', tone: 'is-steady', value: ({ open, flaky }) => open - flaky },
  { name: 'Flaky', tone: 'is-flaky', value: ({ flaky }) => flaky },
  { name: 'Disabled, not fixed', tone: 'is-off', value: ({ disabled }) => disabled },
];

/** @param {Child} figure @param {Child} words */
const headline = (figure, words) => h('p', h('strong.figure', figure), ' ', words);

/** What lies between the two counts of open causes. @param {Score} score */
function balance({ began, fixed, perhaps_fixed: perhaps, disabled, stale }) {
  const parts = [
    `${number(began)} began or came back`,
    `${number(fixed)} fixed`,
    perhaps > 0 && `${number(perhaps)} perhaps fixed`,
    disabled > 0 && `${number(disabled)} disabled`,
    stale > 0 && `${number(stale)} no longer reported`,
  ];
  return `Since then: ${parts.filter(Boolean).join(', ')}.`;
}

/** @param {Point[]} trend */
function trendPlot(trend) {
  if (trend.length < 2) return h('p.muted', 'One day of builds is too little for a trend.');
  const label = (/** @type {Point} */ { time }) => day(time, 'UTC');
  const open = trend.map((point) => point.open);
  const summary =
    `Open causes from ${label(trend[0])} to ${label(trend[trend.length - 1])}: ` +
    `at least ${Math.min(...open)}, and at most ${Math.max(...open)}`;
  /** @type {import('../../components/basics.js').Column<Point>[]} */
  const columns = SERIES.map(({ name, value }) => [name, (each) => number(value(each)), 'number']);
  return [
    columnPlot(summary, trend, label, SERIES),
    legend(SERIES),
    h(
      'div.small',
      fold('trend', 'Show the numbers', () =>
        table('Open causes by day', trend, ({ time }) => time, [['End of', label], ...columns]),
      ),
    ),
  ];
}

/** @param {Scorecard} scorecard */
export const openCauses = ({ totals, since, trend }) =>
  section(
    'Open causes',
    null,
    h(
      'div.card.padded.stack',
      h(
        'div',
        headline(
          `${number(totals.open)} open`,
          `against ${number(totals.open_before)} on ${day(since, 'UTC')}`,
        ),
        h('p.muted', balance(totals)),
      ),
      trendPlot(trend),
    ),
  );

/** @param {Score} score */
function median({ median_fix: seconds, timed_fixes: timed, fixed, open, open_longer: longer }) {
  const fixes = count(timed, 'fix', 'fixes');
  const remarks = [
    'From the first failing build to the first passing one.',
    seconds !== null &&
      open > 0 &&
      `Open causes are not in it, and ${number(longer ?? 0)} of the ${number(open)} ` +
        `${longer === 1 ? 'has' : 'have'} already taken longer.`,
    fixed > timed && `${number(fixed - timed)} more had no good build to be timed from.`,
  ];
  return h(
    'div',
    seconds === null
      ? headline('Too few to tell', `with ${fixes} timed`)
      : headline(span(seconds), `is the median of ${fixes}`),
    h('p.muted', remarks.filter(Boolean).join(' ')),
  );
}

/** @param {Scorecard['durations']} durations */
function durationPlot(durations) {
  const most = Math.max(...durations.flatMap(({ fixed, open }) => [fixed, open]));
  const row = (/** @type {Scorecard['durations'][0]} */ { label, fixed, open }) =>
    h(
      'tr',
      h('th', { scope: 'row' }, label),
      h('td', bar(fixed, most, 'is-fixed')),
      h('td', bar(open, most, 'is-steady')),
    );
  const titles = ['Time', 'Fixed', 'Still open'].map((text) => h('th', { scope: 'col' }, text));
  return (
    most > 0 && h('table.durations', h('thead', h('tr', titles)), h('tbody', durations.map(row)))
  );
}

/** @param {Scorecard} scorecard */
export const timeToFix = ({ totals, durations }) =>
  section('Time to fix', null, h('div.card.padded.stack', median(totals), durationPlot(durations)));
