// Whether the project's issue tracker answers, and which issues cannot be kept up to date.
import { badge, exactly, outsideLink, when } from '../../components/basics.js';
import { issueLink } from '../../components/labels.js';
import { h } from '../../lib/dom.js';
import { now } from '../../lib/format.js';
import { to } from '../../lib/router.js';

/** @import {Reply} from '../../lib/types.js' */
/** @typedef {NonNullable<Reply<'/projects/{project}/sources'>['tracker']>} Tracker */

const NAMES = { github: 'GitHub', gitlab: 'GitLab', gitea: 'Gitea' };

/** @param {Tracker['state']} state */
function health(state) {
  if (state === 'failing') return badge('bad', 'alert', 'Failing');
  return state === 'working'
    ? badge('good', 'check', 'Working')
    : badge('muted', 'clock', 'Not tried yet');
}

/** @param {Tracker['troubles'][0]} trouble */
const troubleItem = ({ cause, title, url, error }) =>
  h(
    'p.small',
    h('a', { href: to.cause(cause) }, title ?? cause),
    url && [' (', issueLink({ url }), ')'],
    `: ${error}`,
  );

/** @param {Tracker} tracker */
export function trackerItem(tracker) {
  const { type, url, state, resume, troubles } = tracker;
  const { last_success: success, last_error: error, error_time: errorTime } = tracker;
  return h(
    'li.stack.tight',
    h(
      'div.inline',
      health(state),
      h('strong', NAMES[type]),
      outsideLink(url, url),
      success && h('span.muted.small.push', 'last answered ', when(success)),
    ),
    error &&
      errorTime &&
      !troubles.some((trouble) => error.endsWith(trouble.error)) &&
      h(
        'p.small',
        { class: state === 'failing' ? 'bad' : 'muted' },
        'Last trouble, ',
        when(errorTime),
        `: ${error}`,
      ),
    resume && resume > now() && h('p.small', 'Calls wait until ', exactly(resume), '.'),
    troubles.map(troubleItem),
  );
}
