// How a cause stands on each followed branch that has shown it.
import { badge, joined, section, when } from '../../components/basics.js';
import { hash } from '../../components/commits.js';
import { branchName, causeBadge, flakiness } from '../../components/labels.js';
import { h } from '../../lib/dom.js';
import { day } from '../../lib/format.js';
import { to } from '../../lib/router.js';

/** @import {Cause} from '../../lib/types.js' */

/** @param {string} project @param {Cause['branches'][0]} branch */
function item(project, branch) {
  const { name, state, ended, fixed_by: fix } = branch;
  const builds = to.project(project, 'builds', { branch: name ?? 'HEAD' });
  return h(
    'li.stack.tight',
    h(
      'div.inline',
      h('a.plain', { href: builds }, h('strong', branchName(name))),
      causeBadge(branch),
      branch.deleted && badge('muted', 'ban', 'Deleted'),
    ),
    h(
      'p.muted.small',
      joined([
        state === 'active'
          ? ['Since ', when(branch.onset, day)]
          : [when(branch.onset, day), ' to ', when(ended ?? branch.last_seen, day)],
        branch.flaky && flakiness(branch),
        fix && ['fixed by ', hash(fix)],
        branch.lacks_fix && h('span.warn', 'it lacks the fix'),
      ]),
    ),
  );
}

/** Only in a project that builds several. @param {Cause} cause */
export const branchesSection = ({ project, branches, branch_summary: several }) =>
  several &&
  section(
    'Branches',
    null,
    h(
      'ul.card.rows.dense.branches',
      branches.map((branch) => item(project, branch)),
    ),
  );
