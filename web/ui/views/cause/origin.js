// What set a cause off: the settings that changed, the range and its suspects; and what ended it.
import { badge, facts, fold, joined, notice, section, when } from '../../components/basics.js';
import {
  changeText,
  commitLine,
  commitList,
  rangeEnds,
  rangeSize,
  suspectItem,
} from '../../components/commits.js';
import { buildLink, stateBadge } from '../../components/labels.js';
import { h } from '../../lib/dom.js';
import { capital, count, day } from '../../lib/format.js';
import { culpritButtons } from './triage.js';

/** @import {Cause, Incident, Range} from '../../lib/types.js' */

const SHOWN_SUSPECTS = 3;
const SHOWN_CHANGES = 6;

/** @param {Incident} incident */
const isSetting = ({ origin }) => origin === 'configuration' || origin === 'environment';

/** @param {Incident} incident @param {number} ordinal */
function changedSettings({ changes }, ordinal) {
  const list = (/** @type {Incident['changes']} */ some) =>
    h(
      'ul.stack.tight',
      some.map((change) =>
        h('li.inline', badge('muted', null, change.kind), h('code.change', changeText(change))),
      ),
    );
  const rest = changes.slice(SHOWN_CHANGES);
  return (
    changes.length > 0 &&
    h(
      'div.padded.part.stack',
      h('h3', 'Settings that differ'),
      list(changes.slice(0, SHOWN_CHANGES)),
      rest.length > 0 &&
        fold(`changes ${ordinal}`, count(rest.length, 'more setting'), () => list(rest)),
    )
  );
}

/** @param {Cause} cause @param {number} ordinal @param {Range} range @param {boolean} fix */
function rangePart({ id }, ordinal, range, fix) {
  const summary = [
    fix ? 'Fixed within ' : 'Range ',
    rangeEnds(range, fix),
    h('span.muted', ` · ${rangeSize(range)} in ${range.repo}`),
  ];
  const params = { cause: id, incident: ordinal, repo: range.repo, fix };
  const actions =
    ordinal === 0 && !fix
      ? (/** @type {{repo: string, commit: string}} */ commit) => culpritButtons(id, commit)
      : undefined;
  const commits = () => commitList(params, { actions });
  // A link inside a summary could not be reached by keyboard, so the fold gets it unlinked.
  const plain = [summary[0], rangeEnds({ ...range, url: null }, fix), summary[2]];
  return h(
    'div.padded.part.stack.tight.range',
    range.commit_count > 0
      ? fold(`commits ${ordinal} ${range.repo} ${fix}`, plain, () => [
          range.url && h('p.small.compare', 'Compare ', rangeEnds(range, fix)),
          commits(),
        ])
      : h('p', summary),
    range.open &&
      h(
        'p.muted.small',
        'No revision is known to be good, so any earlier commit may have brought it in.',
      ),
    range.problem && h('p.warn.small', capital(range.problem)),
  );
}

/** @param {Cause} cause @param {Incident} incident @param {number} ordinal */
function suspectsPart({ id, triage }, incident, ordinal) {
  const culprit = ordinal === 0 && triage.culprit;
  if (culprit) {
    const line = commitLine({ score: 1, reasons: [], ...culprit, subject: culprit.subject ?? '' });
    return h(
      'div.commit.suspect.clear.padded.part',
      line,
      badge('bad', 'check', 'Confirmed culprit'),
    );
  }
  if (isSetting(incident) || incident.ranges.every((range) => range.commit_count === 0))
    return null;

  const clear = Boolean(incident.clear_suspect);
  const shown = incident.suspects
    .slice(0, SHOWN_SUSPECTS)
    .filter((suspect, i) => suspect.reasons.length > 0 || (clear && i === 0));
  const doubt =
    shown.length > 0
      ? 'These have something against them, but none stands out.'
      : 'Nothing in the failure points at one commit of the range.';
  return [
    !clear &&
      h(
        'div.padded.part',
        notice(
          '',
          'question',
          h('strong', 'No clear suspect. '),
          doubt,
          ' A bisection will settle it.',
        ),
      ),
    shown.length > 0 &&
      h(
        'ol.rows.part',
        shown.map((suspect, i) =>
          suspectItem(suspect, clear && i === 0, ordinal === 0 && culpritButtons(id, suspect)),
        ),
      ),
  ];
}

/** @param {Cause} cause @param {Incident} incident @param {number} ordinal */
function incidentCard(cause, incident, ordinal) {
  const { last_good: good, first_bad: bad, first_fixed: fixed, compared_with: compared } = incident;
  return h(
    'div.card',
    h(
      'div.padded.stack',
      incident.origin_reason && h('p', capital(incident.origin_reason)),
      facts([
        ['Last good', good ? buildLink(good) : h('span.muted', 'No passing build is known')],
        ['First bad', bad && buildLink(bad)],
        ['Compared with', compared && buildLink(compared)],
        ['Passed again', fixed && buildLink(fixed)],
      ]),
    ),
    changedSettings(incident, ordinal),
    suspectsPart(cause, incident, ordinal),
    incident.ranges.map((range) => rangePart(cause, ordinal, range, false)),
    incident.fix_ranges.map((range) => rangePart(cause, ordinal, range, true)),
  );
}

const ORIGINS = {
  commit: 'A commit',
  configuration: 'A build option',
  environment: 'The environment',
  unknown: 'Not known',
};

/** @param {Cause} cause */
export function originSection(cause) {
  const [newest] = cause.incidents;
  if (!newest) {
    return section(
      'What set it off',
      null,
      notice('', 'merge', 'Only pull requests have shown it, so it has no range on the branch.'),
    );
  }
  return section(
    'What set it off',
    badge('', null, ORIGINS[newest.origin]),
    incidentCard(cause, newest, 0),
  );
}

/** @param {Cause} cause */
export function earlierIncidents(cause) {
  const item = (/** @type {Incident} */ incident, /** @type {number} */ i) => {
    const { onset, last_seen: last, failures, state } = incident;
    const dates = joined([onset && when(onset, day), last && when(last, day)], ' to ');
    const summary = [
      dates,
      h('span.muted', ` · ${count(failures ?? 0, 'failure')} `),
      state && stateBadge(state),
    ];
    return h(
      'li',
      fold(`incident ${onset} ${i}`, summary, () => incidentCard(cause, incident, i + 1)),
    );
  };
  const earlier = cause.incidents.slice(1);
  return (
    earlier.length > 0 && section('Earlier incidents', null, h('ol.card.rows', earlier.map(item)))
  );
}
