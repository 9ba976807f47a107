// Recording, listing and undoing what people decide.
import { messageOf } from '../lib/api.js';
import { refreshAfterChange } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { capital, count, number } from '../lib/format.js';
import { to } from '../lib/router.js';
import { joined, when } from './basics.js';
import { hash } from './commits.js';
import { issueLink, muteEnd, muteTerms } from './labels.js';
import { clearSelection } from './selection.js';
import { asTriager, EVERY_PROJECT, requestSignedIn } from './session.js';
import { showToast } from './toast.js';

/** @import {Child} from '../lib/dom.js' */
/** @import {Body, CauseRow, Verdict} from '../lib/types.js' */
/** @typedef {Body<'/causes/{cause}/verdicts', 'post'>} Decision */

/** For an action with no form of its own to fail in. @param {unknown} error */
export function reportFailure(error) {
  showToast({ text: `That failed. ${capital(messageOf(error))}`, failed: true });
}

/** @param {Verdict} verdict @param {{batch?: boolean}} [options] BATCH: with the others of its batch. */
export async function undo({ id }, { batch } = {}) {
  try {
    await requestSignedIn('delete', '/verdicts/{verdict}', { verdict: id, batch });
    await refreshAfterChange();
    showToast({ text: 'Undone.' });
  } catch (error) {
    reportFailure(error);
  }
}

/** Shows the effect of a new verdict, and offers to undo it.
 * @param {Verdict} verdict @param {string} text @param {{batch?: boolean}} [options] As for undo(). */
export async function announce(verdict, text, options) {
  await refreshAfterChange();
  showToast({ text, undo: () => undo(verdict, options) });
}

/** @param {string} cause @param {Decision} decision @param {string} text */
export const decide = async (cause, decision, text) =>
  announce(await requestSignedIn('post', '/causes/{cause}/verdicts', { cause }, decision), text);

/**
 * One decision about one or more causes, which one Undo takes back.
 * @param {CauseRow[]} causes @param {Decision} verdict
 * @param {(them: string) => string} done What was done to THEM, which is 'it' or '3 causes'.
 */
export async function decideAll(causes, verdict, done) {
  const [{ id, project }] = causes;
  if (causes.length === 1) await decide(id, verdict, done('it'));
  else {
    const body = { causes: causes.map((cause) => cause.id), verdict };
    const { items } = await requestSignedIn(
      'post',
      '/projects/{project}/verdicts',
      { project },
      body,
    );
    if (items.length === 0) showToast({ text: 'Nothing changed: that had been decided already.' });
    else await announce(items[0], done(count(items.length, 'cause')), { batch: true });
  }
  clearSelection();
}

/** @param {string} id @param {string | null} title */
const causeLink = (id, title) => h('a', { href: to.cause(id) }, title ?? ['cause ', h('code', id)]);

/** What each kind did to IT, after the author's name.
 * @type {Record<Verdict['kind'], (value: Record<string, any>, it: Child, verdict: Verdict) => Child>} */
const DEEDS = {
  owner: ({ owner }, it) => (owner ? ['assigned ', it, ` to ${owner}`] : ['unassigned ', it]),
  issue: ({ url, label }, it) => ['linked ', it, ' to ', issueLink({ url, label })],
  note: (_, it) => ['wrote a note on ', it],
  known: (_, it) => ['marked ', it, ' as known'],
  mute: (value, it) => ['muted ', it, muteTerms(value)],
  culprit: ({ commit, confirmed }, it) => [
    confirmed === false ? 'ruled out ' : 'confirmed ',
    hash(commit),
    it === 'it' ? ' as its culprit' : [' as the culprit of ', it],
  ],
  merge: ({ into }, it, { into_title: title }) => ['merged ', it, ' into ', causeLink(into, title)],
  split: ({ title }, it) => [`split “${title}” off `, it],
  void: (_, it) => ['voided ', it],
  rule: ({ id, title }) => ['kept the rule ', h('code', id), `, “${title}”`],
};

/** @param {Verdict} verdict @param {boolean} onItsPage */
function subject({ cause, title, merged_from: merged, build, build_name: name }, onItsPage) {
  if (merged) return `“${merged}”`;
  if (onItsPage) return 'it';
  if (cause) return causeLink(cause, title);
  return build !== null && h('a', { href: to.build(build) }, `a build of ${name}`);
}

/** What became of it. @param {Verdict} verdict @param {boolean} onItsPage */
function sequel(verdict, onItsPage) {
  const { kind, cause, title, ended, undone_by: undoer, undone_time: undone } = verdict;
  if (undone !== null) return [`undone by ${undoer}, `, when(undone)];
  if (ended) return ['ended ', muteEnd(ended)];
  const host = onItsPage || !cause ? 'this cause' : causeLink(cause, title);
  return verdict.merged_from && kind !== 'merge' && ['before that became part of ', host];
}

/** @param {Verdict} verdict @param {boolean} onItsPage */
function verdictItem(verdict, onItsPage) {
  const { kind, value, batch_size: batch, undone_time: undone } = verdict;
  const text = value.text ?? value.reason;
  const button = (/** @type {string} */ words, /** @type {boolean} */ all) => {
    const action = () => undo(verdict, { batch: all });
    const onclick = asTriager(action, kind === 'rule' ? EVERY_PROJECT : undefined);
    return h('button.button.quiet.compact', { onclick }, words);
  };
  return h(
    'li.verdict',
    { key: verdict.id, class: undone !== null && 'undone' },
    h(
      'div.stack.tight',
      h(
        'p.deed',
        h('strong', verdict.author),
        ' ',
        DEEDS[kind](value, subject(verdict, onItsPage), verdict),
      ),
      typeof text === 'string' && h('p.quote', text),
      typeof value.pattern === 'string' && h('code', value.pattern),
      h('p.muted.small', joined([when(verdict.time), sequel(verdict, onItsPage)])),
    ),
    undone === null &&
      h(
        'div.undoes',
        button('Undo', false),
        batch > 1 && button(`Undo all ${number(batch)}`, true),
      ),
  );
}

/** @param {Verdict[]} verdicts @param {{onItsPage?: boolean}} [options] */
export const verdictList = (verdicts, { onItsPage = false } = {}) =>
  h(
    'ul.verdicts',
    { class: onItsPage ? 'stack' : 'rows' },
    verdicts.toSorted((a, b) => b.id - a.id).map((verdict) => verdictItem(verdict, onItsPage)),
  );
