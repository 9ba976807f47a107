// The buttons that decide about a cause, and their dialogs.
import { isWebAddress } from '../../components/basics.js';
import { copy } from '../../components/copy.js';
import { ask, field } from '../../components/form.js';
import { icon } from '../../components/icons.js';
import { asTriager } from '../../components/session.js';
import { listed } from '../../components/states.js';
import { decide, reportFailure, undo } from '../../components/verdicts.js';
import { request } from '../../lib/api.js';
import { load, loadList, steady } from '../../lib/data.js';
import { h } from '../../lib/dom.js';
import { now } from '../../lib/format.js';
import { redraw } from '../../lib/screen.js';

/** @import {Cause, CauseRow} from '../../lib/types.js' */

/** @param {Cause} cause */
function assign({ id, project, triage }) {
  const fields = () => {
    const owners = load('/projects/{project}/overview', { project }).data?.owners ?? [];
    const props = { name: 'owner', value: triage.owners[0] ?? '', list: 'owners' };
    return [
      field('Owner', props, 'A person or a team. Leave it empty for nobody.'),
      h(
        'datalist',
        { id: 'owners' },
        owners.map((value) => h('option', { value })),
      ),
    ];
  };
  ask(
    'Assign this cause',
    'Assign',
    ({ owner }) => {
      const name = owner.trim();
      return decide(
        id,
        { kind: 'owner', owner: name },
        name ? `Assigned to ${name}.` : 'Unassigned.',
      );
    },
    fields,
  );
}

/** @param {Cause} cause */
function linkIssue({ id, triage }) {
  const link = async (/** @type {Record<string, string>} */ { url, label }) => {
    if (!isWebAddress(url.trim()))
      throw new Error('The address must begin with http:// or https://.');
    await decide(
      id,
      { kind: 'issue', url: url.trim(), label: label.trim() || undefined },
      'Linked the issue.',
    );
  };
  ask('Link an issue', 'Link', link, () => [
    field('Address', {
      name: 'url',
      required: true,
      inputmode: 'url',
      placeholder: 'https://',
      value: triage.issue?.url,
    }),
    field('Label (optional)', { name: 'label', value: triage.issue?.label }),
  ]);
}

/** @param {Cause} cause */
function mute({ id }) {
  const record = async (/** @type {Record<string, string>} */ { day, spreads }) => {
    const until = day ? new Date(`${day}T00:00`).getTime() / 1000 : undefined;
    if (until === undefined && !spreads) throw new Error('Choose a date, or until it spreads.');
    if (until !== undefined && until <= now()) throw new Error('Choose a date after today.');
    await decide(id, { kind: 'mute', until, spreads: Boolean(spreads) }, 'Muted.');
  };
  ask('Mute this cause', 'Mute', record, () => [
    h('p.muted', 'It is folded away until the first of these happens.'),
    h(
      'label.choice',
      h('input', { type: 'checkbox', name: 'spreads', checked: true }),
      'It spreads to another test or configuration',
    ),
    field('This day comes (optional)', { type: 'date', name: 'day' }),
  ]);
}

/** @param {Cause} cause */
function merge({ id, project }) {
  let q = '';
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    q = target.value.trim();
    redraw();
  };
  const choice = (/** @type {CauseRow} */ other) =>
    other.id !== id &&
    h(
      'label.choice',
      { key: other.id },
      h('input', { type: 'radio', name: 'into', value: other.id }),
      h(
        'span.stack.tight',
        h('span.clip', other.title),
        h('code.clip.muted', other.evidence?.text ?? other.test),
      ),
    );
  const fields = () => {
    const causes = steady(
      loadList('/projects/{project}/causes', { project, q, state: 'all', limit: 5 }),
    );
    return [
      h('p.muted', 'Its failures, past and future, will count for the cause that you choose.'),
      field('Find the other cause', {
        type: 'search',
        placeholder: 'Title, evidence, test or id',
        oninput,
      }),
      h(
        'div.card',
        listed(
          causes,
          (items) => h('div.rows.dense', items.map(choice)),
          h('p.padded.muted', 'No cause matches.'),
        ),
      ),
    ];
  };
  ask(
    'Merge into another cause',
    'Merge',
    async ({ into }) => {
      if (!into) throw new Error('Choose the cause to merge into.');
      await decide(id, { kind: 'merge', into }, 'Merged.');
    },
    fields,
  );
}

/** @param {Cause} cause @param {'known' | 'mute'} kind */
async function withdraw({ verdicts }, kind) {
  for (const verdict of verdicts) {
    if (verdict.kind === kind && verdict.undone_time === null) await undo(verdict);
  }
}

/** @param {Cause} cause */
export function triageButtons(cause) {
  const { known, muted } = cause.triage;
  /** @type {(symbol: import('../../components/icons.js').IconName, words: string, key: string | null, action: () => void, primary?: boolean) => import('../../lib/dom.js').Child} */
  const button = (symbol, words, key, action, primary) => {
    const props = { onclick: asTriager(action), 'data-key': key, 'aria-keyshortcuts': key };
    return h('button.button', { ...props, class: primary && 'primary' }, icon(symbol), words);
  };
  const markKnown = () =>
    decide(cause.id, { kind: 'known' }, 'Marked as known.').catch(reportFailure);
  const copyReport = () =>
    request('get', '/causes/{cause}/report', { cause: cause.id }).then(
      ({ markdown }) => copy(markdown, 'bug report'),
      reportFailure,
    );
  return h(
    'div.inline.actions',
    known
      ? button('repeat', 'Mark not known', 'x', () => withdraw(cause, 'known'))
      : button('check', 'Mark known', 'x', markKnown, cause.state === 'active'),
    button('person', 'Assign…', 'a', () => assign(cause)),
    button('link', 'Link issue…', 'i', () => linkIssue(cause)),
    muted
      ? button('mute', 'Unmute', 'm', () => withdraw(cause, 'mute'))
      : button('mute', 'Mute…', 'm', () => mute(cause)),
    button('merge', 'Merge…', null, () => merge(cause)),
    h('button.button.push', { onclick: copyReport }, icon('copy'), 'Copy bug report'),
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
