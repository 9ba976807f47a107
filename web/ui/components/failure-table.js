import { h } from '../lib/dom.js';
import { duration } from '../lib/format.js';
import { to } from '../lib/router.js';
import { badge, exactly, table } from './basics.js';
import { failureName, runBadges, runPlace, statusBadge } from './labels.js';

/** @import {CountedFailure} from '../lib/types.js' */
/** @typedef {import('./basics.js').Column<CountedFailure>} Column */

/** Why a failure counts for a cause that its own log does not show. @param {CountedFailure} failure */
const roleBadge = ({ role }) =>
  role &&
  role !== 'evidence' &&
  badge(
    'muted',
    null,
    {
      blocked: 'blocked by the build error',
      outage: 'lost in the outage',
      retried: 'passed on a later try',
    }[role],
  );

/** @type {Column} */
const NAME = [
  'Log of',
  (failure) => [
    h('a', { href: to.failure(failure.id, failure.evidence?.line) }, failureName(failure)),
    ' ',
    roleBadge(failure),
  ],
  'text',
];

/** @type {Column[]} */
const WHERE = [
  [
    'Build',
    (failure) => [
      h('a.plain', { href: to.build(failure.build_id) }, failure.build, runPlace(failure)),
      ' ',
      runBadges(failure),
    ],
    'text',
  ],
  ['Started', (failure) => exactly(failure.start)],
];

/** @type {Column[]} */
const RESULT = [
  ['Status', (failure) => statusBadge(failure.status)],
  ['Time', (failure) => failure.seconds > 0 && duration(failure.seconds), 'number'],
];

/** @param {CountedFailure[]} failures @param {{ofOneBuild?: boolean}} [options] */
export const failureTable = (failures, { ofOneBuild = false } = {}) =>
  table('Failures', failures, (failure) => failure.id, [
    NAME,
    ...(ofOneBuild ? [] : WHERE),
    ...RESULT,
  ]);
