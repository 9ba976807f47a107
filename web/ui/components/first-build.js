import { h } from '../lib/dom.js';
import { heading, section } from './basics.js';
import { command } from './copy.js';
import { session } from './session.js';

const TOKEN = [' The token goes in ', h('code', 'FAULTLINE_TOKEN'), '.'];

/** TEXT as one word of a shell's. @param {string} text */
const word = (text) => (/^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** How to get results into an empty database or project. */
export function firstBuild(project = 'MyProject') {
  const url = new URL(`submit.php?project=${encodeURIComponent(project)}`, document.baseURI);
  const needsToken = session()?.via !== 'local';
  const step = (
    /** @type {string} */ title,
    /** @type {import('../lib/dom.js').Child[]} */ ...content
  ) => h('div.padded', section(title, null, content));
  return h(
    'div.narrow.stack.loose',
    heading(
      'Send the first build',
      'There are no results here yet. This page changes by itself when they arrive.',
    ),
    h(
      'div.card.rows',
      step(
        'From CTest',
        h(
          'p.muted',
          'Add this line to your dashboard script, before ',
          h('code', 'ctest_submit()'),
          '.',
        ),
        command(`set(CTEST_SUBMIT_URL "${url}")`, 'line'),
        needsToken && [
          h('p.muted', 'Submit with a token, which the user who runs the daemon makes.'),
          command(
            `faultline token add nightly --scope submit --project ${word(project)}`,
            'command for a token',
          ),
          command('ctest_submit(HTTPHEADER "Authorization: Bearer $ENV{FAULTLINE_TOKEN}")', 'call'),
        ],
      ),
      step(
        'Or from results that you already have',
        h('p.muted', 'Send CTest or JUnit XML, or a CI log.', needsToken && TOKEN),
        command(
          `faultline ingest --to ${word(document.baseURI)} --project ${word(project)} build/Testing`,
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
