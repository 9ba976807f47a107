// What set a cause off and what ended it, now and each earlier time.
import { badge, facts, fold, joined, notice, section, when } from '../../components/basics.js';
import { changeText } from '../../components/commits.js';
import { branchName, buildLink, causeBadge, KINDS, stateBadge } from '../../components/labels.js';
import { h } from '../../lib/dom.js';
import { capital, count, day } from '../../lib/format.js';
import { investigationPart } from './investigation.js';
import { rangePart, suspectsPart } from './suspects.js';

/** @import {Cause, Change, Incident} from '../../lib/types.js' */

const SHOWN_CHANGES = 6;
const FLAKY_PASSES = 'None for certain: a flaky test also passes when it is broken';

const ORIGINS = {
  commit: 'A commit',
  configuration: 'A build option',
  environment: 'The environment',
  unknown: 'Not known',
};

/** @param {Change[]} changes */
const changeList = (changes) =>
  h(
    'ul.stack.tight',
    changes.map((change) =>
      h('li.inline', badge('muted', null, change.kind), h('code.change', changeText(change))),
    ),
  );

/** @param {string} name Unique in the page. @param {Change[]} changes */
function changesPart(name, changes) {
  const rest = changes.slice(SHOWN_CHANGES);
  return (
    changes.length > 0 &&
    h(
      'div.padded.part.stack',
      h('h3', 'Settings that differ'),
      changeList(changes.slice(0, SHOWN_CHANGES)),
      rest.length > 0 && fold(name, count(rest.length, 'more setting'), () => changeList(rest)),
    )
  );
}

/** @param {Cause} cause @param {Incident} incident @param {number} ordinal */
function beginning(cause, incident, ordinal) {
  const { last_good: good, first_bad: bad, compared_with: compared } = incident;
  const isMerged =
    good && cause.first_seen <= good.start && cause.verdicts.some((each) => each.merged_from);
  const hasPassed = cause.flaky && incident.origin === 'commit';
  // A fault of the launcher has no range, so no good build was looked for.
  const isFault = incident.origin === 'environment' && incident.changes.length === 0;
  const noGood = !isFault && h('span.muted', hasPassed ? FLAKY_PASSES : 'None is known');
  return h(
    'div.card',
    h(
      'div.padded.stack',
      incident.origin_reason && h('p', capital(incident.origin_reason)),
      isMerged &&
        h(
          'p.muted',
          'This is its own beginning. A cause that was merged into it may have failed in the last good build.',
        ),
      incident.one_off && h('p.warn', 'It showed in a single build, which may have been chance.'),
      incident.suspects_problem && h('p.warn', capital(incident.suspects_problem)),
      facts([
        ['Last good', good ? buildLink(good) : noGood],
        ['First bad', bad && buildLink(bad)],
        ['Compared with', compared && buildLink(compared)],
        ['Flaky tests', incident.flaky_tests?.join(', ')],
      ]),
    ),
    changesPart(`changes ${ordinal}`, incident.changes),
    suspectsPart(cause, incident, ordinal),
    investigationPart(cause, incident.investigation, ordinal),
    incident.ranges.map((range) => rangePart(cause, ordinal, range, false)),
  );
}

/** @param {Cause} cause @param {Incident} incident @param {number} ordinal */
function ending(cause, incident, ordinal) {
  const { state_reason: reason, first_fixed: fixed } = incident;
  return h(
    'div.card',
    h(
      'div.padded.stack',
      reason && h('p', capital(reason)),
      facts([
        [KINDS[cause.kind].over, fixed && buildLink(fixed)],
        ['Turned off', incident.disabled_tests?.join(', ')],
      ]),
    ),
    changesPart(`fix changes ${ordinal}`, incident.fix_changes ?? []),
    incident.fix_ranges.map((range) => rangePart(cause, ordinal, range, true)),
  );
}

/** @param {Cause} cause @param {Incident} incident */
const onBranch = (cause, { branch }) => (cause.branch_summary ? ` on ${branchName(branch)}` : '');

/** The first is that of the branch whose state the cause has. @param {Cause} cause */
export function newestIncident(cause) {
  const [incident] = cause.incidents;
  if (!incident || cause.branches.length === 0) {
    const who = cause.state === 'aside' ? 'builds of no followed branch' : 'pull requests';
    return notice('', 'merge', `Only ${who} have shown it, so it has no range on a branch.`);
  }
  return [
    section(
      `What set it off${onBranch(cause, incident)}`,
      badge('', null, ORIGINS[incident.origin]),
      beginning(cause, incident, 0),
    ),
    cause.state !== 'active' &&
      section('How it ended', causeBadge(cause), ending(cause, incident, 0)),
  ];
}

/** @param {Cause} cause */
export function earlierIncidents(cause) {
  const item = (/** @type {Incident} */ incident, /** @type {number} */ i) => {
    const { onset, last_seen: last, failures, state } = incident;
    const summary = [
      joined([onset && when(onset, day), last && when(last, day)], ' to '),
      h(
        'span.muted',
        ` · ${count(failures ?? 0, KINDS[cause.kind].unit)}${onBranch(cause, incident)} `,
      ),
      state && stateBadge(state),
    ];
    const content = () =>
      h(
        'div.stack',
        beginning(cause, incident, i + 1),
        state !== 'active' && ending(cause, incident, i + 1),
      );
    return h('li', fold(`incident ${i}`, summary, content));
  };
  const items = cause.incidents.slice(1).map(item);
  const isLast = cause.incidents.every(({ onset = 0 }) => onset <= cause.onset);
  const title = cause.branches.length === 1 && isLast ? 'Earlier incidents' : 'Other incidents';
  return items.length > 0 && section(title, null, h('ol.card.rows', items));
}
