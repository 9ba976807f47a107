// What can be done with the causes that are ticked.
import { h } from '../lib/dom.js';
import { number } from '../lib/format.js';
import { assign, linkIssue, markKnown, mute, triageButton, writeNote } from './decisions.js';
import { merge } from './merge.js';
import { clearSelection, selectableCauses, selectAll, selectedCauses } from './selection.js';

/** It has to be drawn after the lists. */
export function triageBar() {
  const causes = selectedCauses();
  const all = selectableCauses().size;
  return (
    causes.length > 0 &&
    h(
      'section.triage-bar.inline.actions',
      { 'aria-label': 'Triage the selected causes' },
      h('strong', { role: 'status' }, `${number(causes.length)} selected`),
      causes.length < all &&
        h('button.button.quiet', { onclick: selectAll }, `Select all ${number(all)}`),
      h('button.button.quiet', { onclick: clearSelection }, 'Clear'),
      h(
        'div.inline.push',
        triageButton('check', 'Mark known', 'x', () => markKnown(causes)),
        triageButton('person', 'Assign…', 'a', () => assign(causes)),
        triageButton('link', 'Link issue…', 'i', () => linkIssue(causes)),
        triageButton('mute', 'Mute…', 'm', () => mute(causes)),
        triageButton('note', 'Note…', 'c', () => writeNote(causes)),
        triageButton('merge', 'Merge…', null, () => merge(causes)),
      ),
    )
  );
}
