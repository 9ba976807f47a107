// What a slowdown has in place of a log: its run times, and what it costs.
import { notice, section } from '../../components/basics.js';
import { timePlots } from '../../components/time-plots.js';
import { h } from '../../lib/dom.js';
import { parameter, setParameters } from '../../lib/router.js';
import { grouping } from './evidence.js';

/** @import {Cause} from '../../lib/types.js' */

/** @param {Cause} cause */
export function slowdownSection(cause) {
  const { id, project, evidence, reason, caveat, advice } = cause;
  const whole = cause.slowdown?.type === 'configuration';
  const choices = [...(whole ? [''] : []), ...cause.tests.map(({ name }) => name)];
  const test = choices.includes(parameter('test')) ? parameter('test') : (cause.test ?? '');
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    setParameters({ test: target.value });
  const picker = h(
    'select.push',
    { value: test, onchange, 'aria-label': 'The test to plot' },
    choices.map((name) => h('option', { value: name }, name || 'All tests together')),
  );
  return [
    section(
      'Evidence',
      null,
      caveat && notice('warn', 'warning', caveat),
      h(
        'div.card',
        h('p.padded', evidence?.text, ' ', h('span.muted', reason)),
        advice && h('p.padded.part.advice', h('strong', 'What to try. '), advice),
        cause.fingerprint_count > 1 && grouping(cause),
      ),
    ),
    section(
      'Run time',
      choices.length > 1 && picker,
      timePlots({ project, test: test || undefined, cause: id }),
    ),
  ];
}
