// Recording, listing and undoing what people decide.
import { messageOf, request } from '../lib/api.js';
import { refreshAfterChange } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { capital } from '../lib/format.js';
import { to } from '../lib/router.js';
import { when } from './basics.js';
import { hash } from './commits.js';
import { issueLink, muteTerms } from './labels.js';
import { asTriager } from './session.js';
import { showToast } from './toast.js';

/** @import {Child} from '../lib/dom.js' */
/** @import {Body, Verdict} from '../lib/types.js' */

/** For an action with no form of its own to fail in. @param {unknown} error */
export function reportFailure(error) {
  showToast({ text: `That failed. ${capital(messageOf(error))}`, failed: true });
}

/** @param {Verdict} verdict */
export async function undo({ id }) {
  try {
    await request('delete', '/verdicts/{verdict}', { verdict: id });
    await refreshAfterChange();
    showToast({ text: 'Undone.' });
  } catch (error) {
    reportFailure(error);
  }
}

/** Shows the effect of a new verdict, and offers to undo it. @param {Verdict} verdict @param {string} text */
export async function announce(verdict, text) {
  await refreshAfterChange();
  showToast({ text, undo: () => undo(verdict) });
}

/** @param {string} cause @param {Body<'/causes/{cause}/verdicts', 'post'>} decision @param {string} text */
export const decide = async (cause, decision, text) =>
  announce(await request('post', '/causes/{cause}/verdicts', { cause }, decision), text);

/** What each kind did to IT, after the author's name.
 * @type {Record<Verdict['kind'], (value: Record<string, any>, it: Child) => Child>} */
const DEEDS = {
  owner: ({ owner }, it) => (owner ? ['assigned ', it, ` to ${owner}`] : ['unassigned ', it]),
  issue: ({ url, label }, it) => ['linked ', it, ' to ', issueLink({ url, label })],
  note: (_, it) => ['wrote a note on ', it],
  known: (_, it) => ['marked ', it, ' as known'],
  mute: (value, it) => ['muted ', it, muteTerms(value)],
  culprit: ({ commit, confirmed }, it) => [
    confirmed === false ? 'ruled out ' : 'confirmed ',
    hash(commit),
    ' as the culprit of ',
    it,
  ],
  merge: ({ into }) => ['merged a cause into ', h('a', { href: to.cause(into) }, h('code', into))],
  split: ({ fingerprint }, it) => ['split ', h('code', fingerprint), ' off ', it],
  void: (_, it) => ['voided ', it],
  rule: ({ id, title }) => ['kept the rule ', h('code', id), `, “${title}”`],
};

/** @param {Verdict} verdict */
function subjectLink({ cause, build }) {
  if (cause) return h('a', { href: to.cause(cause) }, 'cause ', h('code', cause));
  return build !== null && h('a', { href: to.build(build) }, `build ${build}`);
}

/** @param {Verdict} verdict @param {Child} it */
function verdictItem(verdict, it) {
  const { value, undone_by: undoer, undone_time: undone } = verdict;
  const text = value.text ?? value.reason;
  const onclick = asTriager(() => undo(verdict));
  return h(
    'li.verdict',
    { key: verdict.id, class: undone !== null && 'undone' },
    h(
      'div.stack.tight',
      h('p.deed', h('strong', verdict.author), ' ', DEEDS[verdict.kind](value, it)),
      typeof text === 'string' && h('p.quote', text),
      typeof value.pattern === 'string' && h('code', value.pattern),
      h(
        'p.muted.small',
        when(verdict.time),
        undone !== null && [` · undone by ${undoer}, `, when(undone)],
      ),
    ),
    undone === null && h('button.button.quiet.compact', { onclick }, 'Undo'),
  );
}

/** @param {Verdict[]} verdicts @param {{onItsPage?: boolean}} [options] */
export const verdictList = (verdicts, { onItsPage = false } = {}) =>
  h(
    'ul.verdicts',
    { class: onItsPage ? 'stack' : 'rows' },
    verdicts
      .toSorted((a, b) => b.id - a.id)
      .map((verdict) => verdictItem(verdict, onItsPage ? 'it' : subjectLink(verdict))),
  );
