import { h } from '../lib/dom.js';
import { heading, section } from './basics.js';
import { command, shellWord } from './copy.js';
import { session, tokenCommand } from './session.js';

/** @import {Child} from '../lib/dom.js' */

const HEADER = 'HTTPHEADER "Authorization: Bearer $ENV{FAULTLINE_TOKEN}"';

/** @param {string} title @param {Child[]} content */
const step = (title, ...content) => h('div.padded', section(title, null, content));

/** A paragraph in which every other piece is code. @param {string[]} pieces */
const say = (...pieces) =>
  h(
    'p.muted',
    pieces.map((piece, i) => (i % 2 ? h('code', piece) : piece)),
  );

/** @param {string} [project] Without one, any name may be submitted to. */
function tokenStep(project) {
  const making = project
    ? tokenCommand(
        shellWord(`nightly-${project}`),
        `--scope submit --project ${shellWord(project)}`,
      )
    : tokenCommand('nightly', '--scope submit');
  return step(
    'Make a token',
    say(
      'Run this on the daemon’s machine, as its user. Wherever else results are sent from, set ',
      'FAULTLINE_TOKEN',
      ' to the value that it prints.',
    ),
    command(
      `export FAULTLINE_TOKEN="$(${making})"\necho "$FAULTLINE_TOKEN"`,
      'command for a token',
    ),
    !session()?.database &&
      say('For ', 'DATABASE', ', put the file that the daemon was started with.'),
    session()?.via === 'local' &&
      say('You need none while you send from this machine, as this user.'),
  );
}

/** How to get results into an empty database or project. @param {string} [name] */
export function firstBuild(name) {
  const project = name ?? 'MyProject';
  const url = new URL(`submit.php?project=${encodeURIComponent(project)}`, document.baseURI);
  return h(
    'div.narrow.stack.loose',
    heading(
      'Send the first build',
      'There are no results here yet. This page changes by itself when they arrive.',
    ),
    h(
      'div.card.rows',
      tokenStep(name),
      step(
        'Send it from CTest',
        say(
          'Put this line after ',
          'ctest_start()',
          ' in your dashboard script. Before it, the address in ',
          'CTestConfig.cmake',
          ' would win.',
        ),
        command(`set(CTEST_SUBMIT_URL "${url}")`, 'line'),
        say('Then submit with the token.'),
        command(`ctest_submit(${HEADER})`, 'call'),
      ),
      step(
        'Or to both CDash and faultline',
        say(
          'Leave the script as it is, and add this after its last ',
          'ctest_submit()',
          '. It sends every part again.',
        ),
        command(`ctest_submit(SUBMIT_URL "${url}"\n  ${HEADER})`, 'call for both'),
      ),
      step(
        'Or from results that you already have',
        say('Send CTest or JUnit XML, or a CI log.'),
        command(
          `faultline ingest --to ${shellWord(document.baseURI)} --project ${shellWord(project)} build/Testing`,
          'command',
        ),
      ),
      step(
        'Or look at a sample first',
        command('faultline demo --listen 127.0.0.1:0', 'command for the sample'),
      ),
    ),
  );
}
