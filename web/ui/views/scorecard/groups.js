// The same figures for each package, or for each owner.
import { section, table } from '../../components/basics.js';
import { h } from '../../lib/dom.js';
import { number, span } from '../../lib/format.js';
import { parameter, to } from '../../lib/router.js';
import { pageState, redraw } from '../../lib/screen.js';

/** @import {Score, Scorecard} from '../../lib/types.js' */
/** @typedef {'package' | 'owner'} Grouping */

const FIRST_ROWS = 8;
const REMARKS = {
  package: 'A cause counts in each package that it reaches.',
  owner: 'A cause counts for whoever owns it today.',
};

/** @param {number} n */
const figure = (n) => h('span', { class: n === 0 && 'muted' }, number(n));

/** @param {string} project @param {Grouping} by @param {Score[]} scores
 * @param {boolean} hasFaults Of the launcher, which the list of causes must leave out too. */
function scoreTable(project, by, scores, hasFaults) {
  const filters = Object.fromEntries(['branch', 'package', 'owner'].map((n) => [n, parameter(n)]));
  /** No filter picks the causes that have no package.
   * @param {Score} score @param {string} page @param {string} words */
  const link = ({ name }, page, words) => {
    const own = page ? { days: parameter('days') } : { launcher: hasFaults ? false : null };
    const query = { ...filters, [by]: name ?? '-', ...own };
    return name === null && by === 'package'
      ? words
      : h('a', { href: to.project(project, page, query) }, words);
  };
  const medianFix = (/** @type {Score} */ { median_fix: seconds, fixed }) =>
    seconds === null ? fixed > 0 && h('span.muted', 'too few') : span(seconds);
  return table(`By ${by}`, scores, ({ name }) => name ?? '', [
    [by === 'owner' ? 'Owner' : 'Package', (s) => link(s, 'health', s.name ?? `No ${by}`), 'text'],
    ['Open', (s) => (s.open > 0 ? link(s, '', number(s.open)) : figure(0)), 'number'],
    ['Began', ({ began }) => figure(began), 'number'],
    ['Fixed', ({ fixed }) => figure(fixed), 'number'],
    ['Disabled', ({ disabled }) => figure(disabled), 'number'],
    ['Oldest open', ({ oldest }) => oldest !== null && span(oldest), 'number'],
    ['Median fix', medianFix, 'number'],
  ]);
}

/** @param {string} project @param {Grouping} by @param {Scorecard} scorecard */
export function groups(project, by, scorecard) {
  const { total, items } = by === 'owner' ? scorecard.owners : scorecard.packages;
  const state = pageState(`all by ${by}`, { all: false });
  const shown = state.all ? items : items.slice(0, FIRST_ROWS);
  const showAll = () => {
    state.all = true;
    redraw();
  };
  const left = `${number(total - shown.length)} more`;
  const more =
    shown.length < items.length
      ? h('button.button.quiet', { type: 'button', onclick: showAll }, `Show ${left}`)
      : h('span.muted', `${left} have no more open causes than these.`);
  return section(
    `By ${by}`,
    h('span.muted.small', REMARKS[by]),
    h(
      'div.card',
      total > 0
        ? scoreTable(project, by, shown, scorecard.launcher_faults > 0)
        : h('p.padded.muted', 'No cause was open in this period.'),
      total > shown.length && h('div.more.part', more),
    ),
  );
}
