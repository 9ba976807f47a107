// What keeping a pattern as a rule would change.
import { empty, joined, notice, section } from '../../components/basics.js';
import { failureName } from '../../components/labels.js';
import { matchList } from '../../components/matches.js';
import { h } from '../../lib/dom.js';
import { count, number } from '../../lib/format.js';
import { to } from '../../lib/router.js';

/** @import {Child} from '../../lib/dom.js' */
/** @import {Reply} from '../../lib/types.js' */
/** @typedef {Reply<'/projects/{project}/rules/trial', 'post'> & {pattern: string}} Trial */

/** More than this come from a named group that captures what varies from run to run. */
const SHOWN_GROUPS = 10;

/** @param {string} title @param {Child[]} content */
const part = (title, ...content) => h('div.padded.part.stack', h('h3', title), content);

/** @param {{id: string, title: string}} cause @param {number} logs */
const causeLine = ({ id, title }, logs) =>
  h('li', h('a', { href: to.cause(id) }, title), h('span.muted', ` · ${count(logs, 'log')}`));

/** @param {{searched: number, complete: boolean}} trial */
const searchedLogs = ({ searched, complete }) =>
  `${complete ? '' : 'the newest '}${count(searched, 'log')}`;

/** @param {Trial} trial */
function moves({ groups }) {
  const item = (/** @type {Trial['groups'][0]} */ { key, logs, from }) =>
    h(
      'li.stack.tight',
      h('p', key && [h('code', key), ' gets '], count(logs, 'log'), from.length > 0 && ', from:'),
      h(
        'ul.quote',
        from.map((cause) => causeLine(cause, cause.logs)),
      ),
    );
  const rest = groups.length - SHOWN_GROUPS;
  return (
    groups.length > 0 &&
    part(
      `The rule would make ${count(groups.length, 'cause')}`,
      h('ul.stack', groups.slice(0, SHOWN_GROUPS).map(item)),
      rest > 0 && h('p.warn', `And ${number(rest)} more. Does a named group capture too much?`),
    )
  );
}

/** @param {Trial} trial */
function stays({ matched, moved, causes, matches }) {
  const example = matches.find((match) => match.stays);
  return (
    matched > moved &&
    part(
      `${count(matched - moved, 'log')} would not move`,
      h(
        'ul',
        causes
          .filter((cause) => cause.logs > cause.moved)
          .map((cause) => causeLine(cause, cause.logs - cause.moved)),
      ),
      example?.stays && [
        h(
          'p.muted',
          `In ${failureName(example)}, for one, this stays the evidence. `,
          example.stays.reason,
        ),
        h('code.match', example.stays.evidence),
      ],
    )
  );
}

/** @param {Trial} trial */
function otherProjects({ elsewhere }) {
  const told = elsewhere.filter(({ moved, complete }) => moved > 0 || !complete);
  const words = told.map(
    (each) => `${number(each.moved)} of ${searchedLogs(each)} in ${each.project}`,
  );
  if (elsewhere.length === 0) return null;
  return told.some(({ moved }) => moved > 0)
    ? notice('warn', 'warning', 'It would also move ', joined(words, ', '), '.')
    : h(
        'p.muted',
        `It would move nothing in other projects${told.length > 0 ? ', as far as they were read' : ''}.`,
      );
}

/** @param {Trial} trial */
export function trialPreview(trial) {
  const { matched, moved, matches } = trial;
  const effect = moved === 0 ? 'none' : moved === matched && moved > 1 ? 'them all' : number(moved);
  return section(
    `It matches ${number(matched)} of ${searchedLogs(trial)}${matched > 0 ? `, and would move ${effect}` : ''}`,
    null,
    otherProjects(trial),
    h(
      'div.card',
      matched > 0
        ? [moves(trial), stays(trial), h('div.part', matchList(matches))]
        : empty(
            'search',
            'No stored failure matches',
            'As a rule it would still apply to later ones.',
          ),
    ),
  );
}
