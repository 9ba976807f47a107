// "Have we seen this before?": the failures whose logs hold some text, by cause.
import { empty, fold, joined, notice, when } from '../components/basics.js';
import { textFilter } from '../components/filters.js';
import { causeBadge, failureName, runBadges } from '../components/labels.js';
import { exceptions, matchedLine, matchList } from '../components/matches.js';
import { projectPage } from '../components/project-page.js';
import { listed } from '../components/states.js';
import { loadList, steady } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { count, day } from '../lib/format.js';
import { parameter, to } from '../lib/router.js';
import { pageState } from '../lib/screen.js';

/** @import {Item, Match, Page, Reply} from '../lib/types.js' */
/** @typedef {Required<Item<'/projects/{project}/search/causes'>>} Group */
/** @typedef {Reply<'/projects/{project}/search/causes'>} Answer */

const ROWS = 25;
/** A search may read for seconds, which is too dear to repeat unasked. */
const ONCE = { lasting: true };
const HOW =
  'It finds parts of words and demangled names, in any letter case. Numbers must be whole.';

/** @param {string} project @param {string} q @param {string} [cause] */
function logs(project, q, cause) {
  const list = loadList('/projects/{project}/search', { project, q, cause, limit: ROWS }, ONCE);
  const show = (/** @type {unknown[]} */ items) =>
    matchList(/** @type {Match[]} */ (items), q, { ofOneCause: Boolean(cause) });
  const goOn = h('button.button', { type: 'button', onclick: list.more }, 'Search on');
  const nothing =
    list.more || list.growing
      ? empty('search', 'No match so far', 'Older logs have not been searched yet.', goOn)
      : empty('search', 'No log holds this text');
  return h('div.card', listed(list, show, nothing));
}

/** @param {string} project @param {string} q @param {Group} group
 * @param {boolean} whole Whether the older logs were read too. */
function groupItem(project, q, group, whole) {
  const { cause, title, state, failure_count: failures } = group;
  const newest = /** @type {Match} */ (group.newest);
  const name = cause
    ? h('a.plain', { href: to.cause(cause), 'data-main': true }, title)
    : [h('strong', 'Of no cause'), h('span.muted', ' · void, run again, or not classified yet')];
  const log = h('a', { href: to.failure(newest.id, newest.match?.line) }, failureName(newest));
  return h(
    'li.stack.tight.found',
    { key: cause, 'data-row': true },
    h('div.cause-title', state && causeBadge({ ...group, state }), name),
    matchedLine(newest, q),
    h(
      'p.muted.small',
      joined([
        joined(
          [h('strong', !whole && 'At least ', count(failures, 'failure')), ...exceptions(group)],
          ', ',
        ),
        ['first seen ', when(group.first_seen, day), !whole && ' or earlier'],
        ['last seen ', when(group.last_seen, day), ' in ', log, ' ', runBadges(newest)],
      ]),
    ),
    (failures > 1 || !whole) &&
      h(
        'div.small',
        fold(`logs ${cause}`, 'Their logs', () => logs(project, q, cause ?? '-')),
      ),
  );
}

/** @param {Answer} answer */
function summary({ cause_count: causes, failure_count: failures, complete }) {
  const words = `${count(failures, 'failure')} of ${count(causes, 'cause')}`;
  return failures > 0 && h('h2', { role: 'status' }, complete ? words : `At least ${words}`);
}

/** @param {string} project @param {Answer} answer */
const omissions = (project, { cut_logs: cut, pruned_until: pruned }) =>
  (cut || pruned) &&
  notice(
    '',
    'info',
    h('strong', 'Not searched. '),
    cut && [
      'Some long logs lost their middle or an end before they were stored; ',
      h('a', { href: to.project(project, 'sources') }, 'Sources'),
      ' says where CTest cuts them. ',
    ],
    pruned && `Of the logs up to ${day(pruned)}, only the evidence and the stacks were kept.`,
  );

/** @param {string} project @param {string} q */
const unfinished = (project, q) => [
  notice(
    'warn',
    'clock',
    h('strong', 'Time ran out before the older logs were read. '),
    'There may be more failures, and earlier ones. A longer text is found sooner.',
  ),
  fold('all logs', 'Go through all the logs', () => logs(project, q)),
];

/** What is typed waits for the search before it, so that typing keeps only one reader busy.
 * @param {string} project @param {string} typed */
function searchInTurn(project, typed) {
  const asked = pageState('asked', { q: typed });
  const ask = (/** @type {string} */ q) =>
    q ? loadList('/projects/{project}/search/causes', { project, q, limit: ROWS }, ONCE) : {};
  if (!ask(asked.q).growing) asked.q = typed;
  return asked.q ? steady(ask(asked.q)) : {};
}

/** @param {string} project @returns {Page} */
export function searchView(project) {
  // Only letters and digits are searched for, and a text that is being typed may have none yet.
  const q = /[\p{L}\p{N}]/u.test(parameter('q')) ? parameter('q').trim() : '';
  const groups = searchInTurn(project, q);
  /** @type {Answer | undefined} */
  const answer = groups.first;
  const show = (/** @type {unknown[]} */ items) =>
    h(
      'ul.rows',
      items.map((group) =>
        groupItem(project, q, /** @type {Group} */ (group), Boolean(answer?.complete)),
      ),
    );
  const nothing = answer?.complete
    ? empty('search', 'No log holds this text', `${HOW} Try less of it.`)
    : empty('search', 'No match so far');
  return projectPage(
    {
      project,
      title: 'Have we seen this before?',
      lead: 'Search the logs of every stored failure.',
      error: groups.error,
    },
    h('div.filters', { role: 'search' }, textFilter('q', 'Text from an error message')),
    answer && [summary(answer), !answer.complete && unfinished(project, q)],
    h(
      'div.card',
      q ? listed(groups, show, nothing) : empty('search', 'Paste some words of a message', HOW),
    ),
    answer && omissions(project, answer),
  );
}
