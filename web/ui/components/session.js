// Signing in and out.
import { messageOf, request } from '../lib/api.js';
import { load, refresh } from '../lib/data.js';
import { h } from '../lib/dom.js';
import { setFragment } from '../lib/router.js';
import { closeDialog, openDialog } from './dialog.js';
import { field, form } from './form.js';
import { showToast } from './toast.js';

export const session = () => load('/session', {}).data;

/** @param {string} token */
async function signIn(token) {
  await request('post', '/session', {}, { token: token.trim() });
  await refresh();
}

/** Signs in with the token in the fragment, if there is one, and takes it out of the address. */
export async function useSignInLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return;
  setFragment('');
  await signIn(token).catch((error) =>
    showToast({ text: `The link did not sign you in: ${messageOf(error)}`, failed: true }),
  );
}

export function signOut() {
  // Reloading forgets the replies that only this user could read.
  request('delete', '/session', {}).then(
    () => location.reload(),
    (error) => showToast({ text: `You are still signed in: ${messageOf(error)}`, failed: true }),
  );
}

/** @param {() => void} [then] @param {() => void} [cancel] */
export const signInForm = (then, cancel) =>
  form(
    'Sign in',
    ({ token }) => signIn(token).then(then),
    field('Token', { name: 'token', type: 'password', required: true }, [
      'The user who runs the daemon makes one with ',
      h('code', 'faultline token add NAME --scope triage'),
      '. The first is in the file beside the database whose name ends in ',
      h('code', '.token'),
      '.',
    ]),
    { cancel },
  );

/** @param {string} [why] @param {() => void} [then] */
export function askToSignIn(why, then) {
  const done = () => {
    closeDialog();
    then?.();
  };
  openDialog('Sign in', () => [why && h('p.muted', why), signInForm(done, closeDialog)]);
}

const mayTriage = () => session()?.scopes.some((s) => s === 'triage' || s === 'admin');

/** A listener that does ACTION, after a sign-in if one is needed. @param {() => void} action */
export const asTriager = (action) => () =>
  mayTriage()
    ? action()
    : askToSignIn(
        'Decisions are recorded by name, and need a token with the triage scope.',
        action,
      );
