// One build: its failures by cause and, for a pull request, which of them are its own.
import {
  badge,
  empty,
  exactly,
  facts,
  fold,
  joined,
  notice,
  outsideLink,
  section,
} from '../components/basics.js';
import { causeSummary } from '../components/cause-list.js';
import { hash } from '../components/commits.js';
import { failureTable } from '../components/failure-table.js';
import { ask, field } from '../components/form.js';
import { gateVerdict } from '../components/gate.js';
import { icon } from '../components/icons.js';
import {
  buildBadges,
  causeBadge,
  failureName,
  newsBadges,
  onSite,
  OTHER_KINDS,
  triageBadges,
} from '../components/labels.js';
import { asTriager, requestSignedIn } from '../components/session.js';
import { listed, placeholderPage } from '../components/states.js';
import { announce, verdictList } from '../components/verdicts.js';
import { load, loadList } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { capital, count, number } from '../lib/format.js';
import { to } from '../lib/router.js';

/** @import {Build, Item, Page} from '../lib/types.js' */
/** @typedef {Item<'/builds/{build}/causes'>} BuildCause */

/** @type {Record<BuildCause['standing'], Parameters<typeof badge>>} */
const STANDINGS = {
  new: ['bad', 'alert', 'New in this request'],
  unsure: ['warn', 'question', 'Perhaps new'],
  branch: ['', 'commit', 'Already on the branch'],
  flaky: ['warn', 'flaky', 'Flaky'],
  environment: ['', 'server', 'Environment'],
  'other-requests': ['', 'merge', 'In other requests too'],
};

const ASIDE = 'This build is of no followed branch. It moves nothing until its commit is merged.';

const CAPPED =
  'CTest may have left warnings out, so one that is missing here does not count as fixed. Raise CTEST_CUSTOM_MAXIMUM_NUMBER_OF_WARNINGS.';

/** What is not known of its branch. @type {Partial<Record<string, string>>} */
const DOUBTS = {
  'former-tip': 'The branch has since been deleted or force-pushed.',
  'no-revision': 'Assumed: it names no branch, and no repository tells.',
  'unknown-revision': 'Assumed until its revision is fetched.',
  'no-branch': 'No branch of the repository holds its revision.',
};

/** @param {Build} build */
const branchFact = ({ branch, aside, placed_by: ground }) =>
  ground && [
    branch ?? (aside ? 'Not known' : 'The default branch'),
    DOUBTS[ground] && h('p.muted.small', DOUBTS[ground]),
  ];

/** @param {Build} build */
function voidBuild({ id }) {
  const record = async (/** @type {Record<string, string>} */ { reason }) => {
    const body = { kind: /** @type {const} */ ('void'), reason: reason.trim() || undefined };
    await announce(
      await requestSignedIn('post', '/builds/{build}/verdicts', { build: id }, body),
      'Voided the build.',
    );
  };
  ask('Void this build', 'Void', record, () => [
    h(
      'p.muted',
      'Its results will count for no cause, range or rate, as suits a full disk or a wrong checkout.',
    ),
    field('Reason (optional)', { name: 'reason' }),
  ]);
}

/** @param {Build} build @param {BuildCause} item */
function causeItem(build, item) {
  const { cause, standing, reason, unexcused, failure_count: total, failures } = item;
  const isRequest = build.pull_request !== null;
  const badges = [
    // A build from before the cause came back shows an earlier incident.
    isRequest ? badge(...STANDINGS[standing]) : build.start >= cause.onset && newsBadges(cause),
    !isRequest && !build.aside && cause.state !== 'active' && causeBadge(cause),
    triageBadges(cause),
  ];
  const own = failures.find(({ role }) => role === 'evidence' || role === 'retried');
  const all = () => {
    const list = loadList('/builds/{build}/failures', {
      build: build.id,
      cause: cause.id,
      limit: 25,
    });
    return h(
      'div.card',
      listed(list, (items) => failureTable(items, { ofOneBuild: true }), null),
    );
  };
  const logs = failures.map((failure) =>
    h('a', { href: to.failure(failure.id, failure.evidence?.line) }, failureName(failure)),
  );
  return h(
    'li.stack.tight',
    { key: cause.id, 'data-row': true },
    causeSummary({ ...cause, evidence: own?.evidence ?? cause.evidence }, badges),
    isRequest &&
      h(
        'p.muted.small',
        capital(reason),
        unexcused && [' See ', h('code', joined([unexcused.test, unexcused.test_case], ': ')), '.'],
      ),
    h(
      'p.small',
      h('span.muted', `${count(total, 'failure')}: `),
      joined(logs, ', '),
      total > logs.length && ', …',
    ),
    total > logs.length && h('div.small', fold(cause.id, `All ${number(total)}`, all)),
  );
}

/** @param {Build} build @param {(typeof OTHER_KINDS)[number]} kind */
function otherKind({ id, warnings }, kind) {
  const list = loadList('/builds/{build}/causes', { build: id, kind, limit: 10 });
  const row = (/** @type {BuildCause} */ { cause, standing }) =>
    h(
      'li.stack.tight',
      { key: cause.id, 'data-row': true },
      causeSummary(cause, [
        standing === 'new' && badge('accent', null, 'New here'),
        triageBadges(cause),
      ]),
    );
  const capped = kind === 'warning' && warnings?.capped && notice('warn', 'warning', CAPPED);
  return (
    (list.data?.length ?? 0) > 0 &&
    section(
      `${capital(kind)}s`,
      null,
      capped,
      h(
        'div.card',
        listed(list, (items) => h('ul.rows', items.map(row)), null),
      ),
    )
  );
}

/** @param {Build} build */
function notices(build) {
  const { count: vanished, tests: names } = build.vanished_tests;
  return [
    build.voided && notice('', 'ban', 'This build is void: its results count for nothing.'),
    build.aside && notice('', 'merge', ASIDE),
    build.gate && gateVerdict(build.gate, build.standings),
    build.outage &&
      notice(
        'warn',
        'warning',
        h('strong', 'An outage. '),
        'Most tests failed at once; their silent failures move no range or state.',
      ),
    vanished > 0 &&
      !build.gate &&
      notice(
        'warn',
        'warning',
        h('strong', `${count(vanished, 'test')} of the previous build did not appear: `),
        names.join(', '),
        vanished > names.length && ', …',
      ),
  ];
}

/** @param {Build} build */
function summary(build) {
  const { project, configuration, previous, url } = build;
  const revision = (/** @type {Build['revisions'][0]} */ each) =>
    h(
      'div',
      hash(each.commit, each.url),
      h('span.muted', ` in ${each.repo}`),
      each.problem && h('p.warn.small', capital(each.problem)),
    );
  return h(
    'div.card.padded.stack',
    facts([
      ['Started', exactly(build.start)],
      [build.pull_request === null ? 'Branch' : 'Based on', branchFact(build)],
      ['Group', build.group],
      ['Host', build.host],
      [
        'Revision',
        build.revisions.length > 0
          ? build.revisions.map(revision)
          : h('span.muted', 'Not reported'),
      ],
      ['Stamp', h('code', build.stamp)],
      ['Previous', previous && h('a', { href: to.build(previous.id) }, exactly(previous.start))],
      ['Source', url && outsideLink(url, 'Open ', icon('external'))],
    ]),
    h(
      'a.small',
      { href: to.project(project, 'builds', { configuration }) },
      'All builds of this configuration',
    ),
  );
}

/** A tick is for tests that ran, and passed. @param {Build} build */
function noFailures({ classified, pending, voided, stopped, tests }) {
  if (!classified || pending) return empty('clock', 'Classifying');
  if (voided) return empty('ban', 'No failure counts');
  if (stopped) return empty('question', 'No failures, but the run was stopped');
  return tests.passed > 0 ? empty('passed', 'No failures') : empty('question', 'No test ran');
}

/** @param {string} id @returns {Page} */
export function buildView(id) {
  const causes = loadList('/builds/{build}/causes', { build: Number(id), limit: 20 });
  const { data: build, error } = load('/builds/{build}', { build: Number(id) });
  if (!build) return placeholderPage(error);

  const { passed, failed, not_run: notRun } = build.tests;
  const counts = joined([
    build.build_errors > 0 && count(build.build_errors, 'build error'),
    passed + failed + notRun > 0 && `${number(failed)} failed · ${number(passed)} passed`,
    notRun > 0 && `${number(notRun)} not run`,
    build.untested > 0 && `${count(build.untested, 'test')} in all went untested`,
    build.warnings && build.warnings.count > 0 && count(build.warnings.count, 'build warning'),
  ]);
  const items = (/** @type {BuildCause[]} */ all) =>
    h(
      'ul.rows',
      all.map((item) => causeItem(build, item)),
    );
  const content = h(
    'div.stack.loose',
    h(
      'div.stack',
      h(
        'header.heading',
        h('h1', build.name, onSite(build.site)),
        h('p.inline', buildBadges(build), h('span.muted', counts)),
      ),
      notices(build),
    ),
    h(
      'div.columns',
      h(
        'div.stack.loose',
        section('Failures by cause', null, h('div.card', listed(causes, items, noFailures(build)))),
        OTHER_KINDS.map((kind) => otherKind(build, kind)),
      ),
      section(
        'Build',
        null,
        summary(build),
        !build.voided &&
          h(
            'p',
            h(
              'button.button',
              { onclick: asTriager(() => voidBuild(build)) },
              icon('ban'),
              'Void this build…',
            ),
          ),
        verdictList(build.verdicts, { onItsPage: true }),
      ),
    ),
  );
  return { title: build.name, project: build.project, content };
}
