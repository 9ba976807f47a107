// One failure: what its log shows, and the log.
import { facts, fold, joined, notice, outsideLink } from '../components/basics.js';
import { icon } from '../components/icons.js';
import { buildLink, failureName, runBadges, statusBadge } from '../components/labels.js';
import { placeholderPage } from '../components/states.js';
import { address } from '../lib/api.js';
import { load } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { capital, count, duration, number } from '../lib/format.js';
import { parameter, setFragment, setParameters, to } from '../lib/router.js';
import { pageState, redraw } from '../lib/screen.js';
import { comparison } from './failure/comparison.js';
import { findBar } from './failure/find.js';
import { goToLine, logLines } from './failure/lines.js';

/** @import {Failure, Page} from '../lib/types.js' */

const SHOWN_FINDINGS = 3;

/** @param {Failure} failure */
function header(failure) {
  const { build_id: id, build: name, site, stamp, start, test, project, seconds, url } = failure;
  return h(
    'header.heading',
    h('h1', failureName(failure)),
    h(
      'p.inline',
      statusBadge(failure.status),
      runBadges(failure),
      h(
        'span.muted',
        joined([
          buildLink({ id, name, site, stamp, start }),
          failure.branch && `${failure.pull_request === null ? 'branch' : 'for'} ${failure.branch}`,
          seconds > 0 && duration(seconds),
          test && h('a', { href: to.test(project, test) }, 'History of this test'),
          url && outsideLink(url, 'At its source'),
        ]),
      ),
    ),
  );
}

/** @param {Failure['findings'][0]} finding @param {number} i */
function findingItem({ cause, title, test_case: testCase, evidence, reason, caveat }, i) {
  const show = (/** @type {number} */ line) => {
    setParameters({ view: null });
    goToLine(line);
  };
  return h(
    'li.stack.tight',
    h(
      'div.inline',
      cause ? h('a', { href: to.cause(cause) }, h('strong', title)) : h('strong', title),
      testCase && h('code.muted', testCase),
      evidence
        ? h(
            'button.button.compact.push',
            { onclick: () => show(evidence.line), 'data-key': i === 0 && 'e' },
            `Evidence at line ${number(evidence.line)}`,
          )
        : h('span.muted.small.push', 'No line of the log says why'),
    ),
    evidence && reason && h('p.muted.small', capital(reason)),
    caveat && h('p.warn.small', icon('warning'), ' ', capital(caveat)),
  );
}

/** @param {Failure} failure */
function findings({ findings: all, command, directory, detail }) {
  const rest = all.slice(SHOWN_FINDINGS);
  const others = () =>
    h(
      'ul.stack',
      rest.map((finding) => findingItem(finding, -1)),
    );
  const run = () =>
    facts([
      ['Command', command && h('code', command)],
      ['Directory', directory && h('code', directory)],
      ['Result', detail],
    ]);
  return h(
    'ul.card.rows.dense',
    all.length === 0 && h('li.muted', 'This failure has not been classified yet.'),
    all.slice(0, SHOWN_FINDINGS).map(findingItem),
    rest.length > 0 && h('li', fold('findings', count(rest.length, 'more finding'), others)),
    (command || directory || detail) &&
      h('li', fold('run', h('span.muted', 'How it was run'), run)),
  );
}

/** @param {Failure} failure */
function log({ id, start, findings: all, passing_build: passed, passing_masked: masked }) {
  const view = passed ? parameter('view') : '';
  const passing = view === 'passing';
  const state = pageState('wrapping', { wrap: true });
  const toggleWrap = () => {
    state.wrap = !state.wrap;
    redraw();
  };
  const tab = (/** @type {string} */ name, /** @type {string} */ words) => {
    const onclick = () => {
      setFragment('');
      setParameters({ view: name });
    };
    return h('button.button', { onclick, 'aria-pressed': String(view === name) }, words);
  };
  const text = address('/failures/{failure}/log/text', {
    failure: id,
    passing: passing || undefined,
  });
  const evidence = passing ? [] : all.flatMap((finding) => finding.evidence?.line ?? []);
  const comparing = view === 'comparison';
  return h(
    'div.card',
    h(
      'div.inline.log-tools',
      !comparing && findBar(id, passing),
      comparing &&
        h('span.muted.small', '+ only in the failure, − only in the pass. Numbers are ignored.'),
      h(
        'div.inline.push',
        passed &&
          h(
            'div.segments',
            tab('', 'This run'),
            tab('comparison', 'Compare'),
            tab('passing', 'Last pass'),
          ),
        !comparing &&
          h('button.button', { onclick: toggleWrap, 'aria-pressed': String(state.wrap) }, 'Wrap'),
        h('a.button', { href: text, target: '_blank' }, 'Raw', icon('external')),
      ),
    ),
    view &&
      passed &&
      h(
        'p.log-tools.small',
        h('span.muted', 'Last pass: '),
        buildLink(passed),
        passed.start > start && h('span.muted', '. It ran later, but on older code'),
        masked &&
          h('span.muted', '. Of its log only each distinct line is kept, with N for its numbers.'),
      ),
    comparing
      ? comparison(id)
      : logLines({ failure: id, passing, evidence, needle: parameter('q'), wrap: state.wrap }),
  );
}

/** @param {string} id @returns {Page} */
export function failureView(id) {
  const { data: failure, error } = load('/failures/{failure}', { failure: Number(id) });
  if (!failure) return placeholderPage(error);
  const content = h(
    'div.stack',
    header(failure),
    failure.log.pruned &&
      notice(
        'warn',
        'warning',
        'This log was pruned: only its evidence and stack frames are left.',
      ),
    findings(failure),
    log(failure),
  );
  return { title: failureName(failure), project: failure.project, content };
}
