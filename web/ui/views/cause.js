// One cause: why it fails, what set it off, where, and what people decided.
import {
  badge,
  facts,
  fold,
  joined,
  notice,
  section,
  when,
  wrappable,
} from '../components/basics.js';
import { sparkline } from '../components/cause-list.js';
import { clearsCommits, hash, isSetting } from '../components/commits.js';
import { command } from '../components/copy.js';
import { failureTable } from '../components/failure-table.js';
import { form } from '../components/form.js';
import {
  buildLink,
  flakiness,
  issueText,
  kindBadge,
  KINDS,
  muteEnd,
  muteTerms,
  newsBadges,
  nightlyCost,
  onsetWords,
  causeBadge,
  triageBadges,
} from '../components/labels.js';
import { forTriagers } from '../components/session.js';
import { listed, placeholderPage } from '../components/states.js';
import { decide, verdictList } from '../components/verdicts.js';
import { load, loadList } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { capital, count, number } from '../lib/format.js';
import { to } from '../lib/router.js';
import { branchesSection } from './cause/branches.js';
import { evidenceSection } from './cause/evidence.js';
import { gridSection } from './cause/grid.js';
import { earlierIncidents, newestIncident } from './cause/incidents.js';
import { issueNotice } from './cause/issue.js';
import { slowdownSection } from './cause/slowdown.js';
import { triageButtons } from './cause/triage.js';

/** @import {Cause, Page} from '../lib/types.js' */

const SHOWN_TESTS = 6;

/** @type {Partial<Record<Cause['state'], string>>} */
const NO_FIX = {
  disabled: 'Its tests or cases were turned off or removed. That is no fix: the defect may remain.',
  withdrawn: 'None of its failures counts any more: a rerun passed, or their builds were voided.',
  stale: 'The configurations that showed it stopped reporting, so nobody knows if it is fixed.',
};

/** @param {Cause} cause */
function header(cause) {
  const { test_count: testCount, configuration_count: configurations } = cause.current;
  const reach = [
    testCount > 0 && count(testCount, 'test'),
    configurations > 0 && count(configurations, 'configuration'),
  ];
  const warning = NO_FIX[cause.state];
  return h(
    'header.stack',
    h(
      'div.heading',
      h('h1', wrappable(cause.title)),
      h(
        'p.inline',
        kindBadge(cause),
        causeBadge(cause),
        newsBadges(cause),
        triageBadges(cause),
        (cause.flaky || cause.perhaps_flaky) && badge('warn', 'flaky', flakiness(cause)),
        h(
          'span.muted',
          joined([reach.filter(Boolean).join(' in '), [onsetWords(cause), when(cause.onset)]]),
        ),
      ),
    ),
    h(
      'p.narrow-only',
      joined([cause.triage.owner ?? h('span.muted', 'No owner'), issueText(cause.triage)]),
    ),
    cause.branch_summary && h('p', `${capital(cause.branch_summary)}.`),
    cause.state === 'active' && cause.failing === 0 && h('p', cause.incident?.state_reason),
    warning && notice('warn', 'warning', warning),
    issueNotice(cause),
    triageButtons(cause),
  );
}

/** @param {Cause} cause */
const hasPast = ({ current, failures, incidents }) =>
  incidents.length > 1 && current.failures < failures;

/** @param {Cause} cause */
function failureCount(cause) {
  const { current, failures, branches, state, regression } = cause;
  if (!hasPast(cause))
    return `${number(failures)} on the ${branches.length > 1 ? 'branches' : 'branch'}`;
  const which = state === 'active' && !regression ? 'where it still fails' : 'this time';
  return `${number(current.failures)} ${which}, ${number(failures)} in all`;
}

/** @param {Cause} cause */
function summary(cause) {
  const { owner, owner_reason: why, muted, mute, culprit } = cause.triage;
  const { clear_suspect: clear, suspects = [] } = cause.incident ?? {};
  const blamed =
    culprit ??
    (clear && !isSetting(cause.origin) && !clearsCommits(cause.investigation) && suspects[0]);
  const { unit, now } = KINDS[cause.kind];
  const isOnBranch = cause.branches.length > 0;
  const none = (/** @type {string} */ words) => h('span.muted', words);
  return h(
    'section.card.padded.stack.summary',
    h('h2.unseen', 'Summary'),
    facts([
      [culprit ? 'Culprit' : 'Suspect', blamed && joined([blamed.author, hash(blamed.commit)])],
      ['Owner', [owner || none('Nobody'), why && h('div.muted.small', why)]],
      ['Issue', issueText(cause.triage) ?? none('None')],
      ['Muted', muted && capital(muteTerms(mute ?? {}).trim() || 'yes')],
      ['Mute', cause.triage.mute_ended && `Ended ${muteEnd(cause.triage.mute_ended)}`],
      ['Costs', nightlyCost(cause)],
      [now, isOnBranch && number(cause.failing)],
      [`${capital(unit)}s`, isOnBranch && failureCount(cause)],
      ['Blocks', cause.blocked_requests > 0 && count(cause.blocked_requests, 'pull request')],
      ['First seen', when(cause.first_seen)],
      ['Last seen', when(cause.last_seen)],
      ['Category', capital(cause.category)],
      ['Rule', cause.rule && h('code', cause.rule)],
      ['Id', h('code', cause.id)],
    ]),
    isOnBranch &&
      h(
        'div.stack.tight',
        sparkline(cause),
        h('span.muted.small', '14 days, up to the newest build'),
      ),
  );
}

/** @param {Cause} cause */
function tests(cause) {
  const { tests: all, test_count: total, project } = cause;
  const item = (/** @type {Cause['tests'][0]} */ { name, failures }) =>
    h(
      'li.tally',
      h('a.plain', { href: to.test(project, name) }, name),
      h('span.muted', { title: count(failures, KINDS[cause.kind].unit) }, `${number(failures)}×`),
    );
  const list = (/** @type {Cause['tests']} */ some) => h('ul.stack.tight', some.map(item));
  const rest = all.slice(SHOWN_TESTS);
  const unlisted =
    total > all.length &&
    h('p.muted.small', `And ${number(total - all.length)} that showed it less often.`);
  return (
    all.length > 0 &&
    section(
      'Tests',
      hasPast(cause) && h('span.muted.small', 'In all its incidents'),
      list(all.slice(0, SHOWN_TESTS)),
      rest.length > 0 &&
        fold('tests', h('span.muted', 'More tests'), () => h('div.stack', list(rest), unlisted)),
    )
  );
}

/** @param {Cause} cause */
function activity({ id, verdicts }) {
  /** @param {Record<string, string>} values @param {HTMLFormElement} element */
  const addNote = async ({ text }, element) => {
    await decide(id, { kind: 'note', text }, 'Added the note.');
    element.reset();
  };
  const box = h('textarea', {
    name: 'text',
    rows: 2,
    required: true,
    'aria-label': 'Note',
    placeholder: 'What did you find?',
    'data-key': 'c',
  });
  return section(
    'Activity',
    null,
    forTriagers(form('Add note', addNote, box, { secondary: true })),
    verdictList(verdicts, { onItsPage: true }),
  );
}

/** @param {Cause} cause */
function commands({ commands: { reproduce, bisect } }) {
  const entry = (/** @type {string} */ title, /** @type {string | null} */ text) =>
    text &&
    h('div.stack.tight', h('h3.muted.small', capital(title)), command(text, `command ${title}`));
  return (
    (reproduce || bisect) &&
    section(
      'Commands',
      null,
      entry('to reproduce it', reproduce),
      entry('to find the commit', bisect),
    )
  );
}

/** Of a compiler's warning, whose sightings have no log each. @param {Cause} cause */
const places = ({ places: found }) =>
  found &&
  section(
    count(found.count, 'place'),
    h('span.muted.small', 'In ', buildLink(found.build)),
    h(
      'ul.card.rows.dense',
      found.lines.map((line) => h('li', h('code', line))),
      found.count > found.lines.length &&
        h('li.muted', `And ${number(found.count - found.lines.length)} more.`),
    ),
  );

/** @param {string} id @returns {Page} */
export function causeView(id) {
  const { data: cause, error } = load('/causes/{cause}', { cause: id, commits: false });
  if (!cause) return placeholderPage(error);

  const failures = loadList('/causes/{cause}/failures', { cause: cause.id, limit: 10 });
  const content = h(
    'div.stack.loose',
    cause.id !== id &&
      notice('', 'merge', 'The cause ', h('code', id), ' is now part of this one.'),
    header(cause),
    h(
      'div.columns',
      h(
        'div.stack.loose',
        cause.kind === 'slowdown' ? slowdownSection(cause) : evidenceSection(cause),
        cause.state !== 'withdrawn' && [newestIncident(cause), gridSection(cause)],
        places(cause) ??
          (cause.kind !== 'slowdown' &&
            section(
              `${capital(KINDS[cause.kind].unit)}s`,
              null,
              h(
                'div.card',
                listed(failures, failureTable, h('p.padded.muted', 'None count any more.')),
              ),
            )),
        earlierIncidents(cause),
        commands(cause),
      ),
      h('div.stack.loose', summary(cause), branchesSection(cause), tests(cause), activity(cause)),
    ),
  );
  return { title: cause.title, project: cause.project, content };
}
