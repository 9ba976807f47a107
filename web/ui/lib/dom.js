// Views describe elements with h(), and patch() changes the document to match. Only what differs
// from the last description is touched, so typed text, focus and scroll outlive a refresh.
// A string only ever becomes a text node or an attribute's value: nothing is parsed as markup.
import { keepingFocus } from './focus.js';

/**
 * Attributes, and three other things: `onNAME` is a listener, `key` identifies an item of a list
 * whose order may change, and `style` maps CSS properties to values.
 * @typedef {Record<string, unknown>} Props
 */
/** @typedef {Tag | string | number | boolean | null | undefined} Leaf */
/** @typedef {Leaf | Children} Child Booleans, null and '' show nothing. */
/** @typedef {{length: number, [index: number]: Child}} Children */
/** @typedef {{node: Element | Text, shown: Tag | string, children: Map<string, Mounted>}} Mounted */

const SVG = 'http://www.w3.org/2000/svg';

class Tag {
  /** @param {string} name @param {Props} props @param {Child[]} children */
  constructor(name, props, children) {
    this.name = name;
    this.props = props;
    this.children = children;
  }
}

/**
 * @param {string} selector A tag name and any classes: 'p.muted.small'.
 * @param {Props | Child} [first] The props, or else the first child.
 * @param {...Child} rest
 */
export function h(selector, first, ...rest) {
  const [name, ...classes] = selector.split('.');
  const hasProps = first?.constructor === Object;
  const props = hasProps ? /** @type {Props} */ (first) : {};
  const children = hasProps ? rest : [/** @type {Child} */ (first), ...rest];
  const className = [...classes, props.class].filter(Boolean).join(' ');
  return new Tag(name, { ...props, class: className || null }, children);
}

/**
 * Names each child by its place among the arguments of h(), so that a sibling which comes or goes
 * does not make it a different one.
 * @param {Child} child @param {string} list @param {number} index
 * @param {Map<string, Tag | string>} named
 */
function nameChildren(child, list = '', index = 0, named = new Map()) {
  if (Array.isArray(child)) {
    child.forEach((each, i) => nameChildren(each, `${list}/${index}`, i, named));
  } else if (child instanceof Tag) {
    const name = `${list} ${child.name} ${child.props.key ?? index}`;
    named.set(named.has(name) ? `${name} ${index}` : name, child);
  } else if (child || child === 0) {
    if (child !== true) named.set(`${list} #${index}`, String(child));
  }
  return named;
}

/** @param {Element} element @param {string} name @param {unknown} value */
function setProp(element, name, value) {
  if (name.startsWith('on')) {
    // The listener's result is dropped, since false would cancel the event.
    const listener =
      typeof value === 'function' ? (/** @type {Event} */ event) => void value(event) : null;
    Reflect.set(element, name, listener);
  } else if (name === 'style') {
    // Through the object model, which the Content-Security-Policy allows, unlike the attribute.
    const { style } = /** @type {HTMLElement} */ (element);
    style.cssText = '';
    for (const [property, text] of Object.entries(value ?? {})) style.setProperty(property, text);
  } else if (value === null || value === undefined || value === false) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value === true ? '' : String(value));
  }
}

/** @param {Mounted} mounted @param {Tag} tag */
function updateElement(mounted, { props, children }) {
  const element = /** @type {Element} */ (mounted.node);
  const old = mounted.shown instanceof Tag ? mounted.shown.props : {};
  for (const name of Object.keys({ ...old, ...props })) {
    if (name !== 'key' && props[name] !== old[name]) setProp(element, name, props[name]);
  }
  mounted.children = updateChildren(element, mounted.children, children);

  if (element instanceof HTMLInputElement && props.checked !== old.checked)
    element.checked = Boolean(props.checked);
  if (typeof props.value !== 'string') return;
  if (element instanceof HTMLSelectElement) element.value = props.value;
  const isIdleInput = element instanceof HTMLInputElement && element !== document.activeElement;
  if (isIdleInput && props.value !== old.value) element.value = props.value;
}

/** @param {Element} parent @param {Tag | string} child @returns {Mounted} */
function create(parent, child) {
  let node;
  if (typeof child === 'string') node = document.createTextNode('');
  else if (child.name === 'svg' || parent.namespaceURI === SVG)
    node = document.createElementNS(SVG, child.name);
  else node = document.createElement(child.name);
  return { node, shown: '', children: new Map() };
}

/** @param {Element} parent @param {Map<string, Mounted>} old @param {Child} children */
function updateChildren(parent, old, children) {
  const wanted = nameChildren(children);
  for (const [name, { node }] of old) if (!wanted.has(name)) node.remove();

  /** @type {Map<string, Mounted>} */
  const current = new Map();
  let next = parent.firstChild;
  for (const [name, child] of wanted) {
    const mounted = old.get(name) ?? create(parent, child);
    if (typeof child !== 'string') updateElement(mounted, child);
    else if (child !== mounted.shown) mounted.node.nodeValue = child;
    mounted.shown = child;
    if (mounted.node === next) next = next.nextSibling;
    else parent.insertBefore(mounted.node, next);
    current.set(name, mounted);
  }
  return current;
}

/** @type {Map<string, Mounted>} */
let body = new Map();

/** Makes the document's body show CHILDREN. @param {Child} children */
export function patch(children) {
  keepingFocus(() => (body = updateChildren(document.body, body, children)));
}
