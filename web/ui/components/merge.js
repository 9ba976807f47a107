// Choosing the cause to merge others into, and seeing the result first.
import { loadList, steady } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { count, day, number } from '../lib/format.js';
import { redraw } from '../lib/screen.js';
import { facts, notice, when } from './basics.js';
import { origin } from './cause-list.js';
import { ask, field } from './form.js';
import { issueLink, stateBadge, triageBadges } from './labels.js';
import { listed } from './states.js';
import { decideAll } from './verdicts.js';

/** @import {CauseRow} from '../lib/types.js' */

const CHOICES = 5;

/**
 * The one whose beginning the result will show: the target, unless another began after its end, or
 * is active on a branch that it lacks.
 * @param {CauseRow} target @param {CauseRow[]} others
 */
function findLeader(target, others) {
  const isApart = (/** @type {CauseRow} */ { incident, onset, state, branches }) => {
    const own = target.branches.find(({ name }) => name === incident?.branch);
    if (branches.length === 0) return false;
    if (!own) return state === 'active' || target.branches.length === 0;
    return onset >= (own.ended ?? own.last_seen + 1);
  };
  const later = others.filter(isApart).toSorted((a, b) => a.onset - b.onset);
  if (target.state === 'active') return target;
  return later.find(({ state }) => state === 'active') ?? later.at(-1) ?? target;
}

/** What was decided about OTHER, and will not hold for TARGET. @param {CauseRow} target @param {CauseRow} other */
function leftBehind({ triage: kept }, { triage, title }) {
  const isAssigned = triage.owner_source === 'verdict';
  const lost = [
    isAssigned && triage.owner && triage.owner !== kept.owner && `its owner ${triage.owner}`,
    triage.issue && kept.issue && triage.issue.url !== kept.issue.url && 'its issue',
    triage.known && !kept.known && 'its mark as known',
    triage.muted && !kept.muted && 'its mute',
    triage.culprit && triage.culprit.commit !== kept.culprit?.commit && 'its culprit',
  ].filter((text) => typeof text === 'string');
  const list = new Intl.ListFormat('en').format(lost);
  return lost.length > 0 && h('p', `“${title}” leaves behind ${list}.`);
}

/** What speaks against the merge. @param {CauseRow} leader @param {CauseRow[]} others */
function oddities(leader, others) {
  const active = others.filter((other) => other.state === 'active' && other !== leader);
  const [earliest] = active.toSorted((a, b) => a.onset - b.onset);
  const steadily = leader.flaky && active.find((other) => !other.flaky && !other.perhaps_flaky);
  const advice = 'If the defect began then, merge into that one.';
  return [
    earliest?.onset <= (leader.incident?.last_good?.start ?? 0) &&
      h('p', `“${earliest.title}” began earlier, on ${day(earliest.onset)}. ${advice}`),
    steadily && h('p', `“${steadily.title}” fails steadily, so the result is not flaky.`),
  ];
}

/** @param {CauseRow} target @param {CauseRow[]} others */
function preview(target, others) {
  const all = [target, ...others];
  const leader = findLeader(target, others);
  const returns = leader !== target && target.state === 'fixed';
  const issues = others.flatMap(({ triage }) => triage.issue ?? []);
  const issue = target.triage.issue ?? issues[0];
  const isOpen = !target.triage.issue && issues.some(({ url }) => url !== issue.url);
  const remarks = [...oddities(leader, others), ...others.map((each) => leftBehind(target, each))];
  const isActive = all.some(({ state }) => state === 'active');
  return h(
    'div.stack.merge-result',
    h('h3', 'The result'),
    facts([
      ['Title', h('strong', target.title)],
      [
        'State',
        h(
          'span.inline',
          stateBadge(isActive ? 'active' : leader.state),
          !returns && triageBadges(target),
        ),
      ],
      [returns ? 'Came back' : 'Began', when(leader.onset, day)],
      ['Set off by', h('div.cause-origin', origin(leader, false))],
      ['Owner', target.triage.owner ?? 'Nobody'],
      ['Issue', isOpen ? 'The one that was linked last' : issue ? issueLink(issue) : 'None'],
      ['Failures', `${number(all.reduce((sum, each) => sum + each.failures, 0))} in all`],
    ]),
    remarks.some(Boolean) && notice('', 'info', h('div.stack.tight', remarks)),
  );
}

/** @param {CauseRow[]} causes With several, one of them may be the target. */
export function merge(causes) {
  const [{ project, kind }] = causes;
  const several = causes.length > 1;
  let q = '';
  /** @type {CauseRow | null} */
  let target = null;
  const others = () => causes.filter(({ id }) => id !== target?.id);
  const oninput = (/** @type {{target: HTMLInputElement}} */ event) => {
    q = event.target.value.trim();
    redraw();
  };
  const choice = (/** @type {CauseRow} */ other) => {
    const onchange = () => {
      target = other;
      redraw();
    };
    return h(
      'label.choice',
      { key: other.id },
      h('input', { type: 'radio', name: 'into', checked: other.id === target?.id, onchange }),
      h(
        'span.stack.tight',
        h('span', other.title),
        h('code.clip.muted', other.evidence?.text ?? other.test),
      ),
    );
  };
  const candidates = () => {
    if (several && !q) return { data: causes };
    const query = { project, q, kind, limit: CHOICES + 1 };
    const found = steady(
      loadList('/projects/{project}/causes', { ...query, state: 'all' }),
      'merge',
    );
    return { ...found, data: found.data?.filter(({ id }) => several || id !== causes[0].id) };
  };
  const fields = () => [
    h(
      'p.muted',
      `${several ? 'Their' : 'Its'} failures, past and future, will count for the cause that you choose.`,
    ),
    field('Find the cause to merge into', {
      type: 'search',
      placeholder: 'Title, evidence, test or id',
      oninput,
    }),
    h(
      'div.card.merge-choices',
      listed(
        candidates(),
        (items) => h('div.rows.dense', items.map(choice)),
        h('p.padded.muted', 'No other cause matches.'),
      ),
    ),
    h('div', { role: 'status' }, target && preview(target, others())),
  ];
  const record = async () => {
    if (!target) throw new Error('Choose the cause to merge into.');
    const { id: into, title } = target;
    await decideAll(others(), { kind: 'merge', into }, (them) => `Merged ${them} into “${title}”.`);
  };
  ask(
    several ? `Merge ${count(causes.length, 'cause')}` : 'Merge into another cause',
    'Merge',
    record,
    fields,
  );
}
