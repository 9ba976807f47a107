// Causes, one to a row.
import { h } from '../lib/dom.js';
import { capital, count, number, shortHash } from '../lib/format.js';
import { to } from '../lib/router.js';
import { joined, when, wrappable } from './basics.js';
import { changeText, isSetting, rangeEnds, rangeSize, worthNaming } from './commits.js';
import { icon } from './icons.js';
import {
  flakiness,
  issueText,
  KINDS,
  newsBadges,
  nightlyCost,
  onsetWords,
  causeBadge,
  triageBadges,
  WEAK_EVIDENCE,
} from './labels.js';
import { selectBox } from './selection.js';

/** @import {Child} from '../lib/dom.js' */
/** @import {CauseRow, Incident} from '../lib/types.js' */

/** @param {CauseRow} cause */
export function sparkline({ trend: days, kind }) {
  const [step, height] = [6, 26];
  const most = Math.max(1, ...days);
  const bar = (/** @type {number} */ failures, /** @type {number} */ i) => {
    const size = failures ? 4 + ((height - 4) * failures) / most : 1.5;
    const shape = { x: i * step, y: height - size, width: step - 2, height: size, rx: 1 };
    return h('rect', { ...shape, class: failures > 0 && 'hit' });
  };
  const label = `${capital(KINDS[kind].unit)}s on each of the ${days.length} days up to the newest build: ${days.join(', ')}`;
  const box = { viewBox: `0 0 ${days.length * step - 2} ${height}`, preserveAspectRatio: 'none' };
  return h('svg.sparkline', { ...box, role: 'img' }, h('title', label), days.map(bar));
}

/** @param {import('./icons.js').IconName} symbol @param {Child} first @param {Child} second */
const summarise = (symbol, first, second) => [
  icon(symbol),
  h('div', h('div.origin-main', first), h('div.muted.small', second)),
];

/** @param {Incident} incident */
function rangeSummary({ ranges }) {
  const [range] = ranges;
  if (!range) return 'no revisions reported';
  const others = ranges.filter((other) => other !== range && other.commit_count > 0).length;
  return joined([
    [ranges.length > 1 && `${range.repo} `, rangeEnds({ ...range, url: null })],
    h('span.nowrap', rangeSize(range)),
    others > 0 && `and ${count(others, 'other repository', 'other repositories')}`,
  ]);
}

/** What set it off, in a few words. @param {CauseRow} cause @param {boolean} underRange */
export function origin(cause, underRange) {
  const { incident, investigation, triage, always_there: always } = cause;
  // People's verdicts are about the newest incident, so for one that is over the trials' word stands.
  const proven = incident?.state === 'active' ? null : investigation?.culprit;
  const culprit = triage.culprit ?? (proven && !triage.ruled_out.includes(proven.commit) && proven);
  if (culprit) {
    const name = culprit.subject ?? shortHash(culprit.commit);
    return summarise(
      'commit',
      name,
      joined(['Confirmed', culprit.author, h('code', shortHash(culprit.commit))]),
    );
  }
  if (always) return summarise('dash', 'Always there', 'No build is known to be without it');
  if (!incident || cause.branches.length === 0)
    return summarise('merge', 'Not seen on a followed branch', null);
  if (investigation?.setting)
    return summarise(
      'setting',
      h('code', changeText(investigation.setting)),
      'Confirmed by trials',
    );
  if (investigation?.outcome === 'environment')
    return summarise('server', 'The environment', 'The last good commit now fails too');

  const { changes, suspects } = incident;
  if (isSetting(incident.origin)) {
    if (changes.length === 0)
      return summarise('server', 'The environment', 'No commit is to blame');
    const what =
      incident.origin === 'configuration' ? 'A build option changed' : 'The environment changed';
    const words = changes.length > 1 ? `Or another of ${changes.length} changed settings` : what;
    return summarise('setting', h('code', changeText(changes[0])), words);
  }
  const range = !underRange && rangeSummary(incident);
  if (incident.clear_suspect && suspects.length > 0) {
    const { subject, author } = suspects[0];
    const who = h('div.clip', joined(['Top suspect', author && h('span.author', author)]));
    return summarise('commit', h('span.clip', { title: subject }, subject), [who, range]);
  }
  const words = incident.origin === 'commit' ? 'No clear suspect' : 'Origin not known';
  const [guess] = incident.origin === 'commit' ? worthNaming(suspects, false) : [];
  const perhaps = guess && h('div.clip', { title: guess.subject }, `Perhaps “${guess.subject}”`);
  return summarise('question', words, [perhaps, range]);
}

/** How trials stand that have settled nothing. @param {CauseRow} cause */
function progress({ investigation: found, triage: { culprit } }) {
  if (!found || found.trial_count === 0 || culprit) return null;
  if (found.outcome === 'not-reproduced') return 'not reproduced in trials';
  if (found.outcome && found.outcome !== 'inconclusive') return null;
  const state = found.outcome ? 'trials inconclusive' : 'trials under way';
  return found.left > 0 ? `${state}, ${count(found.left, 'commit')} left` : state;
}

/** @param {CauseRow} cause */
const remarks = (cause) =>
  joined([
    cause.test && [
      cause.test,
      cause.current.test_count > 1 && ` and ${number(cause.current.test_count - 1)} more`,
    ],
    cause.state === 'active'
      ? [onsetWords(cause), when(cause.onset)]
      : ['last seen ', when(cause.last_seen)],
    cause.branches.some((branch) => !branch.default) && cause.branch_summary,
    (cause.flaky || cause.perhaps_flaky) &&
      h('span.warn.nowrap', icon('flaky'), ' ', flakiness(cause)),
    cause.weak && h('span.nowrap', { title: WEAK_EVIDENCE }, 'weak evidence'),
    nightlyCost(cause) && `costs ${nightlyCost(cause)}`,
    progress(cause),
    cause.blocked_requests > 0 && `blocks ${count(cause.blocked_requests, 'pull request')}`,
  ]);

/** What tools print ahead of a message: a rule of '=', a frame's address, a GPU thread's place. */
const LEAD_IN = /^=+ +|^#\d+ +0x[0-9a-f]+ in |^:0: : block: \[[\d,]+\], thread: \[[\d,]+\] /;

/** A row has one line for the evidence, which that or a build folder would fill.
 * @param {string} text */
const shorten = (text) =>
  text.replace(LEAD_IN, '').replace(/(?<![\w./:])(?:\/[\w.+@=-]+){3,}\//g, '…/');

/** The title and the evidence. @param {CauseRow} cause @param {Child} [badges] */
export const causeSummary = (cause, badges = newsBadges(cause)) => [
  h(
    'div.cause-title',
    badges,
    h('a.plain', { href: to.cause(cause.id), 'data-main': true }, wrappable(cause.title)),
  ),
  cause.evidence
    ? h('code.evidence-text', { title: cause.evidence.text }, shorten(cause.evidence.text))
    : h('span.muted.small', 'No line of the log says why.'),
];

/** @param {CauseRow & {state_today?: string}} cause */
function standing(cause) {
  const { owner, owner_reason: why, issue } = cause.triage;
  const name = owner || 'No owner';
  const badges = triageBadges(cause);
  return [
    h(
      'div.inline',
      (cause.state !== 'active' || !badges.some(Boolean)) && causeBadge(cause),
      badges,
    ),
    cause.state !== 'active' &&
      cause.state_today === 'active' &&
      h('span.warn.small', 'Active today'),
    h('span.clip.small', { class: !owner && 'muted', title: why && `${name}. ${why}` }, name),
    issue && h('span.clip.small', issueText(cause.triage)),
  ];
}

/** @param {CauseRow} cause @param {boolean} underRange */
const row = (cause, underRange) =>
  h(
    'li.cause',
    {
      key: cause.id,
      'data-row': true,
      class: (cause.folded || cause.state !== 'active') && 'calm',
    },
    selectBox(cause),
    h('div.cause-what', causeSummary(cause), h('p.muted.small', remarks(cause))),
    h(
      'div.cause-reach',
      sparkline(cause),
      h(
        'span.small',
        cause.current.test_count > 0 && `${count(cause.current.test_count, 'test')} × `,
        cause.current.configuration_count > 0 && count(cause.current.configuration_count, 'config'),
      ),
    ),
    h('div.cause-origin', origin(cause, underRange)),
    h('div.cause-standing', standing(cause)),
  );

/** @param {CauseRow[]} causes @param {{underRange?: boolean}} [options] */
export function causeList(causes, { underRange = false } = {}) {
  const titles = ['Cause', '14-day trend', 'Set off by', 'State'].map((title) => h('span', title));
  return h(
    'div.causes',
    !underRange && h('div.cause.titles.wide-only', { 'aria-hidden': 'true' }, titles),
    h(
      'ul.rows',
      causes.map((cause) => row(cause, underRange)),
    ),
  );
}
