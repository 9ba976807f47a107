// The words and badges for states, statuses, builds and configurations.
import { h } from '../lib/dom.js';
import { capital, DAY, day, duration, percent } from '../lib/format.js';
import { to } from '../lib/router.js';
import { badge, exactly, outsideLink } from './basics.js';

/** @import {BuildName, BuildRow, CauseRow, FailureRow} from '../lib/types.js' */
/** @typedef {Parameters<typeof badge>} Badge */

/** @type {Record<string, Badge>} */
const STATES = {
  active: ['', 'alert', 'Active'],
  fixed: ['good', 'passed', 'Fixed', 'It passes again wherever it failed and still runs.'],
  disabled: ['warn', 'ban', 'Disabled', 'Its tests were turned off or removed, which is no fix.'],
  stale: ['muted', 'clock', 'Stale', 'The configurations that showed it stopped reporting.'],
  withdrawn: ['muted', 'dash', 'Withdrawn'],
  'pull-request': ['muted', 'merge', 'Pull requests only', 'No followed branch has shown it.'],
  aside: ['muted', 'merge', 'Aside only', 'Only builds of no followed branch have shown it.'],
};

/** @type {Record<FailureRow['status'], Badge>} */
const STATUSES = {
  passed: ['good', 'check', 'Passed'],
  skipped: ['muted', 'dash', 'Skipped'],
  disabled: ['muted', 'ban', 'Disabled'],
  'not-run': ['warn', 'dash', 'Not run'],
  unfinished: ['warn', 'dash', 'Never ended'],
  failed: ['bad', 'close', 'Failed'],
  timeout: ['bad', 'clock', 'Timeout'],
  aborted: ['bad', 'close', 'Aborted'],
  segfault: ['bad', 'close', 'Segfault'],
  'build-error': ['bad', 'close', 'Build error'],
  'configure-error': ['bad', 'close', 'Configure error'],
  warning: ['warn', 'warning', 'Warned'],
};

/** What one occurrence of each kind of cause is called, and a build that is without it. */
export const KINDS = {
  failure: { unit: 'failure', now: 'Failing now', without: 'Passed', over: 'Passed again' },
  slowdown: { unit: 'slow run', now: 'Slow now', without: 'Usual time', over: 'Time was back' },
  warning: { unit: 'sighting', now: 'Showing now', without: 'Without it', over: 'Gone in' },
};

/** The kinds that are no failure, in the order in which they are listed. */
export const OTHER_KINDS = /** @type {const} */ (['slowdown', 'warning']);

/** @param {CauseRow} cause */
export const kindBadge = ({ kind }) =>
  kind !== 'failure' &&
  badge('warn', kind === 'warning' ? 'warning' : 'clock', capital(kind), 'It fails nothing.');

/** Longer than a weekend without builds. */
export const SILENCE = 3 * DAY;

export const WEAK_EVIDENCE = 'The evidence does not by itself tell one defect from another.';

/** @param {string} state */
export const stateBadge = (state) => badge(...(STATES[state] ?? ['muted', null, state]));

/** @param {{state: string, perhaps_flaky: boolean}} cause */
export const causeBadge = ({ state, perhaps_flaky: doubt }) =>
  state === 'fixed' && doubt
    ? badge('warn', 'question', 'Perhaps fixed', 'It passes again, but that may be luck.')
    : stateBadge(state);

/** @param {FailureRow['status']} status */
export const statusBadge = (status) => badge(...STATUSES[status]);

/** @param {{until?: unknown, spreads?: unknown}} mute */
export function muteTerms({ until, spreads }) {
  const ends = [typeof until === 'number' && day(until), spreads && 'it spreads'].filter(Boolean);
  return ends.length > 0 ? ` until ${ends.join(' or ')}` : '';
}

/** When and why. @param {NonNullable<CauseRow['triage']['mute_ended']>} end */
export const muteEnd = ({ time, text }) => `on ${day(time)}, when ${text}`;

/** A row says that a mute has ended for this long, which covers a week away. */
const MUTE_END_SHOWN = 8 * DAY;

/** @param {CauseRow} cause */
const muteEndBadge = ({ triage: { mute_ended: end }, state, folded, last_seen: last }) =>
  end &&
  state === 'active' &&
  !folded &&
  last - end.time < MUTE_END_SHOWN &&
  badge('warn', 'mute', 'Mute ended', `The mute ended ${muteEnd(end)}.`);

/** When it began is not known of a cause that was never seen to pass. @param {CauseRow} cause */
export function onsetWords({ regression, incident }) {
  if (regression) return 'came back ';
  return incident?.last_good ? 'began ' : 'first seen ';
}

/** What should catch the eye first. @param {CauseRow} cause */
export const newsBadges = (cause) => [
  cause.new && badge('accent', null, 'New'),
  cause.regression && badge('warn', 'repeat', 'Came back', 'It had been fixed before.'),
  muteEndBadge(cause),
];

/** What people decided, or why it is folded away. @param {CauseRow} cause */
export const triageBadges = ({ triage, folded_reason: reason }) => [
  triage.known && badge('', 'check', 'Known'),
  triage.muted && badge('', 'mute', 'Muted', `Muted${muteTerms(triage.mute ?? {})}`),
  reason === 'launcher' && badge('', 'server', 'Launcher'),
  reason === 'resource' && badge('', 'server', 'Resource'),
];

/** @param {Pick<CauseRow, 'flaky' | 'rate'>} cause */
export function flakiness({ flaky, rate }) {
  if (!flaky) return 'Perhaps flaky';
  return rate === null ? 'Flaky' : `Flaky, fails ${percent(rate)} of runs`;
}

/** @param {{url: string, label?: string | null}} issue */
export function issueLink({ url, label }) {
  const [, id] = url.match(/\/(?:issues|pull|merge_requests)\/(\d+)\/?$/) ?? [];
  return outsideLink(url, label || (id ? `#${id}` : url.replace(/^https?:\/\//, '')));
}

/** The link with its state; null if there is no issue. @param {CauseRow['triage']} triage */
export function issueText({ issue, issue_state: state, issue_closed_early: early }) {
  if (state === 'filing') return h('span.muted', 'Being filed…');
  const tone = early || state === 'gone' ? 'warn' : 'muted';
  return issue && [issueLink(issue), state && h('span', { class: tone }, ` ${state}`)];
}

/** @param {{site: string, name: string, branch?: string | null}} configuration */
export const configurationText = ({ site, name, branch }) =>
  `${name}${site && ` on ${site}`}${branch ? ` (${branch})` : ''}`;

/** @param {string} site @param {string | null} [branch] Unless it is the default one. */
export const onSite = (site, branch) =>
  (site || branch) && h('span.muted', configurationText({ site, name: '', branch }));

/** @param {string | null | undefined} name */
export const branchName = (name) => name ?? 'the default branch';

/** @param {BuildName} build */
export const buildLink = ({ id, name, site, start }) => [
  h('a', { href: to.build(id) }, name),
  onSite(site),
  h('span.muted', ', ', exactly(start)),
];

/** @param {string | null} id */
const requestBadge = (id) =>
  id !== null && badge('', 'merge', id ? `Pull request ${id}` : 'Pull request');

/** Why a result may not speak for the default branch.
 * @param {{pull_request: string | null, aside: boolean, voided: boolean}} run */
export const runBadges = (run) => [
  requestBadge(run.pull_request),
  run.aside && badge('muted', 'merge', 'Aside', 'It is of no followed branch.'),
  run.voided && badge('muted', 'ban', 'Void', 'Its results count for nothing.'),
];

/** The site, and the branch unless that is only a pull request's base.
 * @param {{site: string, branch: string | null, pull_request: string | null}} run */
export const runPlace = ({ site, branch, pull_request: request }) =>
  onSite(site, request === null ? branch : null);

/** @param {BuildRow} build */
const hasResults = ({ tests, build_errors: errors }) =>
  tests.passed + tests.failed + tests.not_run + errors > 0;

/** @param {BuildRow} build */
export const buildBadges = (build) => [
  runBadges(build),
  build.stopped && badge('warn', 'dash', 'Stopped', 'It did not end all of its tests.'),
  build.classified && !hasResults(build) && badge('muted', 'question', 'No test results'),
  build.outage && badge('warn', 'warning', 'Outage'),
  !build.classified && badge('muted', 'clock', 'Classifying'),
];

/** What failed: a test, or else a step of the build. @param {FailureRow} failure */
export const failureName = ({ test, target, status }) => {
  if (test) return test;
  if (status === 'warning') return 'Warnings that began here';
  return status === 'configure-error' ? 'Configure step' : `Build of ${target ?? 'the project'}`;
};

/** The machine time that a slowdown costs, if it costs any. @param {CauseRow} cause */
export const nightlyCost = ({ slowdown }) =>
  slowdown && slowdown.seconds_per_night > 0 && `${duration(slowdown.seconds_per_night)} a night`;
