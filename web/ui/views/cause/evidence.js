// Why it failed: the line, its stack, the advice, and why these failures are one cause.
import { badge, fold, notice, section } from '../../components/basics.js';
import { icon } from '../../components/icons.js';
import { KINDS, WEAK_EVIDENCE } from '../../components/labels.js';
import { listed } from '../../components/states.js';
import { loadList } from '../../lib/data.js';
import { h } from '../../lib/dom.js';
import { capital, count, literalPattern, number } from '../../lib/format.js';
import { to } from '../../lib/router.js';
import { splitButton } from './triage.js';

/** @import {Cause, Frame} from '../../lib/types.js' */

/** A line's longest run of words with no number or path, which vary between runs.
 * @param {string} text */
function steadyWords(text) {
  const runs = text
    .split(' ')
    .map((word) => (/[\d/]/.test(word) ? '\n' : word))
    .join(' ')
    .split('\n');
  const [longest] = runs.map((run) => run.trim()).sort((a, b) => b.length - a.length);
  return (longest || text).split(' ').slice(0, 12).join(' ');
}

/** A pattern for a line, with its numbers left open. @param {string} text */
const draftPattern = (text) =>
  literalPattern(text).replace(/(0x[0-9a-f]+)|\d+/gi, (_, address) =>
    address ? '0x\\w+' : '\\d+',
  );

/** @param {Cause} cause */
function excerpt({ context, evidence, failure }) {
  if (context.length === 0) return h('p.padded.muted', 'The log is empty.');
  const row = (/** @type {Cause['context'][0]} */ { line, text }) =>
    h(
      'div.line',
      { class: line === evidence?.line && 'evidence' },
      h('a', { href: to.failure(failure, line), tabindex: -1 }, line),
      h('span', text),
    );
  const style = { '--digits': String(context.at(-1)?.line).length };
  return h('div.lines.excerpt', { style }, context.map(row));
}

/** @param {Cause} cause */
function stack({ frames, failure, context }) {
  const own = frames.filter((frame) => frame.own).length;
  const row = (/** @type {Frame} */ frame) =>
    h(
      'li.frame',
      { class: frame.own && 'own' },
      h(
        'a.plain',
        { href: to.failure(failure, frame.log_line), title: frame.function },
        h('code.clip', frame.function ?? '(no name)'),
      ),
      h(
        'code.muted',
        { title: frame.file },
        frame.file?.split('/').at(-1),
        frame.line ? `:${frame.line}` : null,
      ),
    );
  const summary = [
    'Stack',
    h('span.muted', ` · ${count(frames.length, 'frame')}`, own > 0 && `, ${own} in the project`),
  ];
  const content = () => h('ol', frames.map(row));
  const addsToExcerpt = frames.some(
    (frame) => frame.own && context.every(({ line }) => line !== frame.log_line),
  );
  return (
    frames.length > 0 &&
    h('div.padded.part', fold('stack', summary, content, addsToExcerpt && frames.length <= 12))
  );
}

/** @param {Cause} cause */
export function grouping(cause) {
  const { fingerprints, fingerprint_count: total, rule, evidence, project, places } = cause;
  const { unit } = KINDS[cause.kind];
  const row = (
    /** @type {Cause['fingerprints'][0]} */ { fingerprint, weakness, joined, failures },
  ) =>
    h(
      'li.stack.tight',
      { key: fingerprint },
      h('code', fingerprint),
      h(
        'p.inline.muted.small',
        !places && count(failures, unit),
        weakness && badge('muted', null, `weak: ${weakness}`),
        joined && h('span', `Joined: ${joined}`),
        joined && splitButton(cause.id, fingerprint),
      ),
    );
  const ruleLink =
    evidence && to.project(project, 'rules', { pattern: draftPattern(evidence.text) });
  const all = () =>
    total > fingerprints.length
      ? loadList('/causes/{cause}/fingerprints', { cause: cause.id, limit: fingerprints.length })
      : { data: fingerprints };
  const content = () =>
    h(
      'div.stack',
      h(
        'p.muted',
        cause.slowdown
          ? 'Each test has a fingerprint for each time that it got slower.'
          : places
            ? 'Warnings with one file, flag and message are one, whatever the line and the compiler.'
            : rule
              ? [
                  'The rule ',
                  h('code', rule),
                  ' recognises the evidence, and takes the fingerprint from it.',
                ]
              : [
                  'No rule knows this failure, so its fingerprint is its evidence, with what varies masked. ',
                  ruleLink && h('a', { href: ruleLink }, 'Write a rule'),
                ],
      ),
      h(
        'div.card',
        listed(all(), (items) => h('ul.rows.dense', items.map(row)), null),
      ),
    );
  const gist =
    total === 1 ? 'they share a fingerprint' : `${number(total)} fingerprints were joined`;
  return h(
    'div.padded.part',
    fold('grouping', [`Why these ${unit}s are one`, h('span.muted', ` · ${gist}`)], content),
  );
}

/** @param {Cause} cause */
export function evidenceSection(cause) {
  const { evidence, advice, caveat, reason, weak } = cause;
  const search =
    cause.kind === 'failure' &&
    evidence &&
    to.project(cause.project, 'search', { q: steadyWords(evidence.text) });
  const links = h(
    'span.inline.push',
    search && h('a.button.quiet.compact', { href: search }, icon('search'), 'Seen before?'),
    h(
      'a.button.compact',
      { href: to.failure(cause.failure), 'data-key': 'l' },
      icon('log'),
      'Open the log',
    ),
  );
  return section(
    'Evidence',
    [reason && h('span.muted.small', capital(reason)), links],
    (weak || caveat) &&
      notice(
        'warn',
        'warning',
        weak && [h('strong', 'Weak evidence. '), WEAK_EVIDENCE, ' '],
        caveat && capital(caveat),
      ),
    h(
      'div.card',
      excerpt(cause),
      advice && h('p.padded.part.advice', h('strong', 'What to try. '), advice),
      stack(cause),
      cause.fingerprint_count > 0 && grouping(cause),
    ),
  );
}
