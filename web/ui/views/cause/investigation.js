// What trials have shown of an incident.
import { badge, fold, joined, notice, table, when } from '../../components/basics.js';
import { changeText, commitLine, hash } from '../../components/commits.js';
import { command, shellWord } from '../../components/copy.js';
import { address } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { capital, count, shortHash } from '../../lib/format.js';

/** @import {Cause, Investigation, Trial} from '../../lib/types.js' */

const SHOWN_COMMITS = 10;
const ENDS = { good: 'last good', bad: 'first bad' };
const TONES = /** @type {const} */ ({ good: 'good', bad: 'bad', skip: 'muted' });

/** @param {Investigation} found @param {string | null} overruled What a person holds instead. */
function outcome({ outcome: name, culprit, setting, reason, left, passes }, overruled) {
  const say = (/** @type {string} */ first, /** @type {string} */ rest) =>
    h('p', h('strong', `${first}. `), rest);
  if (culprit && overruled) {
    const words = `Trials pointed at ${shortHash(culprit.commit)}, but ${overruled}.`;
    return notice('warn', 'warning', words);
  }
  if (culprit) {
    const parent = `its parent passed ${count(passes, 'time')}`;
    return say('Proven by trials', `${shortHash(culprit.commit)} shows the cause, and ${parent}.`);
  }
  if (setting)
    return say('Proven by trials', `At one commit, it comes and goes with ${changeText(setting)}.`);
  if (name === 'environment')
    return say('No commit is to blame', 'The last good commit now shows it too.');
  if (name === 'not-reproduced')
    return say('Not reproduced', 'No trial of the first bad commit showed it.');
  if (name === 'inconclusive') return say('Trials could not settle it', reason ?? '');
  return say('Trials are under way', left > 0 ? `${count(left, 'commit')} left.` : '');
}

/** @param {Trial} trial */
const built = ({ commit, repo, revisions, changed, end }) =>
  joined([
    [revisions.length > 1 && `${repo} `, hash(commit)],
    ...changed.map(({ name, value }) => h('code', `${name}=${value ?? '(not set)'}`)),
    end && h('span.muted', ENDS[end]),
  ]);

/** @param {Trial} trial */
const logLink = ({ id, has_log: hasLog }) =>
  hasLog &&
  h('a', { href: address('/trials/{trial}/log', { trial: id }), target: '_blank' }, 'Log');

/** @param {Trial[]} trials */
const trialTable = (trials) =>
  table('Trials', trials, (trial) => trial.id, [
    ['Built', built, 'text'],
    ['Answer', ({ answer }) => badge(TONES[answer], null, capital(answer))],
    ['Why', ({ reason }) => capital(reason), 'text'],
    ['Run', ({ worker, time }) => joined([worker, when(time)]), 'text'],
    ['Output', logLink],
  ]);

/** @param {Cause['triage']} triage @param {string} commit */
function overruling({ culprit, ruled_out: ruledOut }, commit) {
  if (ruledOut.includes(commit)) return 'a person has ruled it out';
  return culprit && culprit.commit !== commit ? 'a person has named another commit' : null;
}

/** @param {string} project */
function untried(project) {
  const url = document.baseURI.replace(/\/$/, '');
  const words = ['faultline worker --url', shellWord(url), '--project', shellWord(project)];
  const how = () =>
    h(
      'div.stack.tight',
      h(
        'p.muted',
        'A worker proves what set it off. Run one in a checkout, on a machine that can build and test the project.',
      ),
      command(`${words.join(' ')} --repo . -- faultline cmake`, 'command for a worker'),
    );
  const summary = ['No trial has run', h('span.muted', ' · nothing here is proven yet')];
  return h('div.padded.part', fold('untried', summary, how));
}

/** @param {Cause} cause @param {Investigation | null | undefined} found @param {number} ordinal */
export function investigationPart({ project, triage }, found, ordinal) {
  if (!found) return null;
  if (found.trial_count === 0) return ordinal === 0 && !triage.culprit && untried(project);

  const overruled =
    found.culprit && ordinal === 0 ? overruling(triage, found.culprit.commit) : null;
  const left = found.outcome === 'inconclusive' ? (found.commits ?? []) : [];
  const shown = left.slice(0, SHOWN_COMMITS);
  return h(
    'div.padded.part.stack',
    outcome(found, overruled),
    shown.length > 0 && [
      h('h3', `${count(found.left, 'commit')} left`),
      h(
        'ul.stack.tight',
        shown.map((commit) => h('li', commitLine(commit))),
      ),
    ],
    fold(
      `trials ${ordinal}`,
      `${count(found.trial_count, 'trial')} in ${found.configuration}`,
      () => trialTable(/** @type {Trial[]} */ (found.trials ?? [])),
    ),
  );
}
