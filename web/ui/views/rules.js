// Try a pattern on the stored failures, and keep it as a rule.
import { empty, facts, section } from '../components/basics.js';
import { field, form, labelled } from '../components/form.js';
import { matchList } from '../components/matches.js';
import { projectPage } from '../components/project-page.js';
import { listed } from '../components/states.js';
import { announce, verdictList } from '../components/verdicts.js';
import { request } from '../lib/api.js';
import { loadList } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { capital, count, number } from '../lib/format.js';
import { parameter, setParameters, to } from '../lib/router.js';
import { pageState } from '../lib/screen.js';

/** @import {CauseRow, Page, Reply} from '../lib/types.js' */
/** @typedef {Reply<'/projects/{project}/rules/trial', 'post'> & {pattern: string}} Trial */

/** @type {CauseRow['category'][]} */
const CATEGORIES = ['code', 'environment', 'resource'];

const state = () => pageState('rules', { trial: /** @type {Trial | null} */ (null) });

/** @param {string} project */
function trialForm(project) {
  const run = async (/** @type {Record<string, string>} */ { pattern }) => {
    state().trial = null;
    setParameters({ pattern });
    const reply = await request(
      'post',
      '/projects/{project}/rules/trial',
      { project },
      { pattern },
    );
    state().trial = { ...reply, pattern };
  };
  const props = {
    name: 'pattern',
    class: 'code',
    required: true,
    spellcheck: 'false',
    value: parameter('pattern'),
    'data-key': '/',
  };
  const hint = [
    'A PCRE2 expression for one line. Named groups tell two defects of one kind apart: ',
    h('code', 'solver (?<name>\\w+) diverged'),
    '.',
  ];
  return h('div.card.padded', form('Try it', run, field('Pattern', props, hint)));
}

/** The rule is the pattern that was tried, whatever has been typed since. @param {string} project @param {Trial} trial */
function keepForm(project, { pattern }) {
  const keep = async (/** @type {Record<string, string>} */ { id, title, advice, category }) => {
    const rule = {
      id,
      title,
      pattern,
      advice: advice || undefined,
      category: CATEGORIES.find((each) => each === category),
    };
    await announce(
      await request('post', '/projects/{project}/rules', { project }, rule),
      'Kept the rule. Stored failures are being classified again.',
    );
    state().trial = null;
  };
  const options = CATEGORIES.map((value) => h('option', { value }, capital(value)));
  return form('Keep the rule', keep, [
    h('code', pattern),
    field('Title', { name: 'title', required: true, placeholder: 'The solver diverged' }),
    field('Id', { name: 'id', required: true, class: 'code', placeholder: 'solver-diverged' }),
    labelled('Category', h('select', { name: 'category' }, options)),
    labelled('Advice (optional)', h('textarea', { name: 'advice', rows: 3 })),
    h('p.muted.small', 'A rule holds for every project on this server.'),
  ]);
}

/** @param {string} project @param {Trial} trial */
function trialResult(project, trial) {
  const { matched, searched, complete, causes, matches } = trial;
  const logs = (/** @type {number} */ n) => h('span.muted', ` · ${count(n, 'log')}`);
  const effect = facts([
    [
      'Today in',
      causes.map(({ id, title, logs: n }) =>
        h('div', h('a', { href: to.cause(id) }, title), logs(n)),
      ),
    ],
  ]);
  return h(
    'div.columns.trial',
    section(
      `It matches ${number(matched)} of ${complete ? '' : 'the newest '}${count(searched, 'log')}`,
      null,
      h(
        'div.card',
        matched > 0
          ? [h('div.padded', effect), h('div.part', matchList(matches))]
          : empty(
              'search',
              'No stored failure matches',
              'As a rule it would still apply to later ones.',
            ),
      ),
    ),
    section('Keep it as a rule', null, h('div.card.padded', keepForm(project, trial))),
  );
}

/** @param {string} project @returns {Page} */
export function rulesView(project) {
  const { trial } = state();
  const kept = loadList('/projects/{project}/verdicts', { project, kind: 'rule', limit: 25 });
  const none = h(
    'p.padded.muted',
    'None yet. Built-in rules and those from files are not listed here.',
  );
  return projectPage(
    {
      project,
      title: 'Rules',
      lead: 'A rule names a kind of failure, says which are the same, and gives advice.',
      error: kept.error,
    },
    h(
      'div.stack.loose',
      trialForm(project),
      trial && trialResult(project, trial),
      section('Rules kept here', null, h('div.card', listed(kept, verdictList, none))),
    ),
  );
}
