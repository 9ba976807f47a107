// Configurations by days. Each outcome has its own shape as well as its own colour.
import { section } from '../../components/basics.js';
import { icon } from '../../components/icons.js';
import { KINDS, onSite } from '../../components/labels.js';
import { listed } from '../../components/states.js';
import { load, loadList } from '../../lib/data.js';
import { h } from '../../lib/dom.js';
import { count, date, DAY, day } from '../../lib/format.js';
import { parameter, setParameters, to } from '../../lib/router.js';

/** @import {Cause, Item} from '../../lib/types.js' */
/** @typedef {Item<'/causes/{cause}/grid'>} Row */

const DAYS = 21;

/** @type {(kind: Cause['kind']) => Record<string, [import('../../components/icons.js').IconName, string]>} */
const outcomes = (kind) => ({
  cause: ['close', 'This cause'],
  pass: ['check', KINDS[kind].without],
  other: ['warning', 'Another failure'],
  'not-run': ['dash', kind === 'failure' ? 'Not run' : 'Cannot tell'],
});

/** @param {Cause['kind']} kind */
const legend = (kind) =>
  h(
    'ul.legend.inline.padded.part.muted.small',
    Object.entries(outcomes(kind)).map(([outcome, [symbol, words]]) =>
      h('li', h('span.cell', { class: `is-${outcome}` }, icon(symbol)), words),
    ),
    h('li', h('span.cell.none'), 'No build'),
    h('li.push', 'Days are in UTC'),
  );

/** @param {Row[]} rows @param {number[]} days @param {Cause} cause */
function grid(rows, days, { onset, kind }) {
  const isOnset = (/** @type {number} */ i) => days[i] <= onset && onset < days[i] + DAY;
  const header = (/** @type {number} */ start, /** @type {number} */ i) => {
    const dayOfMonth = date(start).getUTCDate();
    const month = (i === 0 || dayOfMonth === 1) && day(start, 'UTC').split(' ')[0];
    return h(
      'th',
      { scope: 'col', class: isOnset(i) && 'onset' },
      h('span.month', month),
      dayOfMonth,
    );
  };
  const cell = (/** @type {Row['cells'][0]} */ result, /** @type {number} */ i) => {
    if (!result) return h('span.cell.none', h('span.unseen', 'No build'));
    const [symbol, words] = outcomes(kind)[result.outcome];
    const failures =
      result.outcome === 'cause' ? `, ${count(result.failures, KINDS[kind].unit)}` : '';
    const title = `${day(days[i], 'UTC')}: ${words}${failures}`;
    return h(
      'a.cell',
      {
        href: to.build(result.build),
        class: `is-${result.outcome}`,
        title,
        'aria-label': title,
        tabindex: -1,
      },
      icon(symbol),
    );
  };
  const row = (/** @type {Row} */ each) =>
    h(
      'tr',
      { key: each.configuration },
      h('th', { scope: 'row' }, each.name, onSite(each.site, each.branch)),
      each.cells.map((result, i) => h('td', { class: isOnset(i) && 'onset' }, cell(result, i))),
    );
  const corner = h('th', { scope: 'col' }, h('span.unseen', 'Configuration'));
  return h(
    'div.scroller.from-end',
    { tabindex: 0, role: 'group', 'aria-label': 'Outcomes by configuration and day' },
    h('table.grid', h('thead', h('tr', corner, days.map(header))), h('tbody', rows.map(row))),
  );
}

/** @param {Cause} cause */
export function gridSection(cause) {
  const { id, onset, scope, state } = cause;
  if (state === 'pull-request' || state === 'aside') return null;
  const until = Number(parameter('until')) || undefined;
  const params = { cause: id, days: DAYS, until, limit: 12 };
  const days = load('/causes/{cause}/grid', params).data?.days ?? [];
  const move = (/** @type {string} */ words, /** @type {number | null} */ time) =>
    h('button.button.quiet.compact', { onclick: () => setParameters({ until: time }) }, words);
  const moves = h(
    'span.inline.push',
    onset < days[0] && move('Go to the onset', onset + Math.floor(DAYS / 2) * DAY),
    days.length > 0 && move('Earlier', days[0] - DAY),
    until && move('Latest', null),
  );
  const rows = loadList('/causes/{cause}/grid', params);
  const nothing = h('p.padded.muted', 'No build of the branch shows it.');
  return section(
    'Where and when',
    moves,
    h(
      'div.card',
      scope.length > 0 && h('p.padded.scope', scope.join('; ')),
      listed(rows, (items) => grid(items, days, cause), nothing),
      legend(cause.kind),
    ),
  );
}
