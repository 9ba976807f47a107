// The buttons that decide about a cause.
import { copy } from '../../components/copy.js';
import { assign, linkIssue, markKnown, mute, triageButton } from '../../components/decisions.js';
import { icon } from '../../components/icons.js';
import { merge } from '../../components/merge.js';
import { asTriager } from '../../components/session.js';
import { decide, reportFailure, undo } from '../../components/verdicts.js';
import { request } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { fileButton } from './issue.js';

/** @import {Cause} from '../../lib/types.js' */

/** Undoing one verdict brings back the one that it replaced.
 * @param {Cause} cause @param {'known' | 'mute'} kind */
async function withdraw({ id, verdicts }, kind) {
  for (const verdict of verdicts) {
    if (verdict.kind !== kind || verdict.undone_time !== null || verdict.merged_from) continue;
    await undo(verdict);
    const { triage } = await request('get', '/causes/{cause}', { cause: id, commits: false });
    if (!(kind === 'known' ? triage.known : triage.muted)) return;
  }
}

/** @param {Cause} cause */
export function triageButtons(cause) {
  const { known, muted } = cause.triage;
  const copyReport = () =>
    request('get', '/causes/{cause}/report', { cause: cause.id }).then(
      ({ markdown }) => copy(markdown, 'bug report'),
      reportFailure,
    );
  return h(
    'div.inline.actions',
    known
      ? triageButton('repeat', 'Mark not known', 'x', () =>
          withdraw(cause, 'known').catch(reportFailure),
        )
      : triageButton(
          'check',
          'Mark known',
          'x',
          () => markKnown([cause]),
          cause.state === 'active',
        ),
    triageButton('person', 'Assign…', 'a', () => assign([cause])),
    fileButton(cause),
    triageButton('link', 'Link issue…', 'i', () => linkIssue([cause])),
    muted
      ? triageButton('mute', 'Unmute', 'm', () => withdraw(cause, 'mute').catch(reportFailure))
      : triageButton('mute', 'Mute…', 'm', () => mute([cause])),
    triageButton('merge', 'Merge…', null, () => merge([cause])),
    h('button.button.push', { onclick: copyReport }, icon('copy'), 'Copy bug report'),
  );
}

/** @param {string} cause @param {string} fingerprint */
export function splitButton(cause, fingerprint) {
  const action = () =>
    decide(cause, { kind: 'split', fingerprint }, 'Split it off, as a cause of its own.').catch(
      reportFailure,
    );
  return h(
    'button.button.compact.push',
    { onclick: asTriager(action) },
    'Split off',
    h('span.unseen', ` ${fingerprint}`),
  );
}

/** Confirms or rules out a commit. @param {string} cause @param {{repo: string, commit: string}} candidate */
export function culpritButtons(cause, { repo, commit }) {
  const button = (
    /** @type {boolean} */ confirmed,
    /** @type {string} */ words,
    /** @type {string} */ done,
  ) => {
    const action = () =>
      decide(cause, { kind: 'culprit', repo, commit, confirmed }, done).catch(reportFailure);
    return h(
      'button.button.compact',
      { onclick: asTriager(action) },
      words,
      h('span.unseen', ` ${commit.slice(0, 8)}`),
    );
  };
  return [
    button(true, 'Confirm', 'Confirmed the culprit.'),
    button(false, 'Rule out', 'Ruled out.'),
  ];
}
