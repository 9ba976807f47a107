// Try a pattern on the stored failures, and keep it as a rule.
import { section } from '../components/basics.js';
import { field, form, labelled } from '../components/form.js';
import { projectPage } from '../components/project-page.js';
import { EVERY_PROJECT, forTriagers, requestSignedIn } from '../components/session.js';
import { listed } from '../components/states.js';
import { announce, verdictList } from '../components/verdicts.js';
import { loadList } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { recall, remember } from '../lib/drafts.js';
import { capital } from '../lib/format.js';
import { parameter, setParameters } from '../lib/router.js';
import { pageState } from '../lib/screen.js';
import { trialPreview } from './rules/preview.js';

/** @import {CauseRow, Page} from '../lib/types.js' */
/** @import {Trial} from './rules/preview.js' */

/** @type {CauseRow['category'][]} */
const CATEGORIES = ['code', 'environment', 'resource'];

/** The last trial outlasts a look at one of its logs. @param {string} project @returns {{trial: Trial | null}} */
const state = (project) => pageState('rules', { trial: recall(`trial ${project}`) });

/** @param {string} project @param {Trial | null} trial */
function setTrial(project, trial) {
  state(project).trial = trial;
  remember(`trial ${project}`, trial);
}

/** @param {string} project */
function trialForm(project) {
  const run = async (/** @type {Record<string, string>} */ { pattern }) => {
    setTrial(project, null);
    setParameters({ pattern });
    const reply = await requestSignedIn(
      'post',
      '/projects/{project}/rules/trial',
      { project },
      { pattern },
    );
    setTrial(project, { ...reply, pattern });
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
  return h(
    'div.card.padded',
    forTriagers(form('Try it', run, field('Pattern', props, hint), { about: location.search })),
  );
}

/** The rule is the pattern that was tried, whatever has been typed since. @param {string} project @param {Trial} trial */
function keepForm(project, { pattern }) {
  const keep = async (/** @type {Record<string, string>} */ { id, title, advice, category }) => {
    const rule = {
      id: id.trim(),
      title: title.trim(),
      pattern,
      advice: advice || undefined,
      category: CATEGORIES.find((each) => each === category),
    };
    await announce(
      await requestSignedIn('post', '/projects/{project}/rules', { project }, rule),
      'Kept the rule. Stored failures are being classified again.',
    );
    setTrial(project, null);
  };
  const options = CATEGORIES.map((value) => h('option', { value }, capital(value)));
  return form('Keep the rule', keep, [
    h('code', pattern),
    field('Title', { name: 'title', required: true, placeholder: 'The solver diverged' }),
    field('Id', { name: 'id', required: true, class: 'code', placeholder: 'solver-diverged' }),
    labelled('Category', h('select', { name: 'category' }, options)),
    labelled('Advice (optional)', h('textarea', { name: 'advice', rows: 3 })),
    h('p.muted.small', 'A rule holds in every project on this server, and is listed in each.'),
  ]);
}

/** @param {string} project @param {Trial} trial */
const trialResult = (project, trial) =>
  h(
    'div.columns.trial',
    trialPreview(trial),
    section(
      'Keep it as a rule',
      null,
      h('div.card.padded', forTriagers(keepForm(project, trial), EVERY_PROJECT)),
    ),
  );

/** @param {string} project @returns {Page} */
export function rulesView(project) {
  const { trial } = state(project);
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
      trial?.pattern === parameter('pattern') && trialResult(project, trial),
      section('Kept rules', null, h('div.card', listed(kept, verdictList, none))),
    ),
  );
}
