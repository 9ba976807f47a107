// Filing a cause's issue, and what is amiss with it.
import { notice } from '../../components/basics.js';
import { icon } from '../../components/icons.js';
import { issueLink } from '../../components/labels.js';
import { asTriager } from '../../components/session.js';
import { showToast } from '../../components/toast.js';
import { reportFailure } from '../../components/verdicts.js';
import { request } from '../../lib/api.js';
import { refresh } from '../../lib/data.js';
import { h } from '../../lib/dom.js';
import { capital } from '../../lib/format.js';

/** @import {Cause} from '../../lib/types.js' */

/** The page's own refresh takes over after these. */
const PAUSES_MS = [500, 1000, 1000, 2000, 3000];

/** @param {string} cause */
async function file(cause) {
  let triage = await request('post', '/causes/{cause}/issue', { cause }, {});
  await refresh();
  for (const pause of PAUSES_MS) {
    if (triage.issue_state !== 'filing' || triage.issue_problem) break;
    await new Promise((resolve) => setTimeout(resolve, pause));
    ({ triage } = await request('get', '/causes/{cause}', { cause, commits: false }));
  }
  await refresh();
  if (triage.issue_state !== 'filing') showToast({ text: 'Filed the issue.' });
}

/** @param {Cause} cause */
export function fileButton({ id, tracker, triage: { issue, issue_state: state } }) {
  const onclick = asTriager(() => file(id).catch(reportFailure));
  return (
    tracker &&
    (issue ? state === 'gone' : state !== 'filing') &&
    h('button.button', { onclick, title: `In ${tracker}` }, icon('external'), 'File issue')
  );
}

/** @param {Cause} cause */
export function issueNotice({ triage }) {
  const { issue, issue_state: state, issue_problem: problem } = triage;
  if (issue && triage.issue_closed_early) {
    const advice = 'Reopen it, or link another issue.';
    return notice(
      'warn',
      'warning',
      'Issue ',
      issueLink(issue),
      ` is closed, but this cause goes on. ${advice}`,
    );
  }
  if (!problem) return null;
  if (state === 'gone')
    return notice('warn', 'warning', `${capital(problem)}. File or link another.`);
  const lead = state === 'filing' ? 'The issue is not filed yet' : 'The issue may be out of date';
  return notice('warn', 'warning', `${lead}, and faultline keeps trying: ${problem}`);
}
