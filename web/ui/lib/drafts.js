// What the reader has typed or tried, and not sent. It outlasts Back and a reload, but not the tab.

/** Null if there is none, or the browser keeps nothing. @param {string} name @returns {any} */
export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(name) ?? 'null');
  } catch {
    return null;
  }
}

/** @param {string} name @param {unknown} value Null forgets it. */
export function remember(name, value) {
  try {
    if (value === null) sessionStorage.removeItem(name);
    else sessionStorage.setItem(name, JSON.stringify(value));
  } catch {
    // It is then lost with the page.
  }
}

export function forgetDrafts() {
  try {
    sessionStorage.clear();
  } catch {
    // Then nothing was kept.
  }
}

/** A token is never kept. @param {HTMLFormElement} form */
const fieldsOf = (form) =>
  /** @type {HTMLInputElement[]} */ ([
    ...form.querySelectorAll('[name]:not([type=password], [type=radio], [type=checkbox])'),
  ]);

/** Keeps the texts of a form that names its draft in data-draft. @param {HTMLFormElement} form */
export function saveDraft(form) {
  const texts = fieldsOf(form).map(({ name, value }) => [name, value]);
  remember(form.dataset.draft ?? '', Object.fromEntries(texts));
}

/** @type {WeakSet<HTMLFormElement>} */
const restored = new WeakSet();

/** Fills the forms that have just appeared. */
export function restoreDrafts() {
  for (const form of document.forms) {
    const draft = !restored.has(form) && recall(form.dataset.draft ?? '');
    restored.add(form);
    for (const field of draft ? fieldsOf(form) : []) field.value = draft[field.name] ?? field.value;
  }
}
