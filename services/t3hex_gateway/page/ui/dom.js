// Makes elements. Text is only ever added as text, so no name can become markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {Attributes} [attributes] @param {...Child} children */
export const h = (tag, attributes = {}, ...children) => furnished(document.createElement(tag), attributes, children);

/** @template {keyof SVGElementTagNameMap} T @param {T} tag @param {Attributes} [attributes] @param {...Child} children */
export const svg = (tag, attributes = {}, ...children) =>
  furnished(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {...(string | false | null | undefined)} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

/**
 * Replaces the children that differ, so a listener may depend only on what its element shows. The focus
 * stays with the element of the same id.
 * @param {Element} parent @param {...Child} children
 */
export function fill(parent, ...children) {
  const [old, fresh] = [[...parent.childNodes], nodes(children)];
  const focused = parent.contains(document.activeElement) && document.activeElement?.id;
  fresh.forEach((node, index) => {
    if (!old[index]) parent.append(node);
    else if (!old[index].isEqualNode(node)) old[index].replaceWith(node);
  });
  for (const node of old.slice(fresh.length)) node.remove();
  if (focused && document.activeElement?.id !== focused) focusOn(focused);
}

/** @param {string} id */
export const focusOn = (id) => document.getElementById(id)?.focus({ preventScroll: true });

/** Wraps a listener so that it ignores events while it is running. @template E @param {(event: E) => Promise<unknown>} work */
export function oneAtATime(work) {
  let busy = false;
  return async (/** @type {E} */ event) => {
    if (busy) return;
    busy = true;
    await work(event).finally(() => (busy = false));
  };
}

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {Child[]} children */
function furnished(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** @param {Child[]} children */
const nodes = (children) =>
  children
    .flat(2)
    .filter((child) => child !== false && child != null && child !== "")
    .map((child) => (child instanceof Node ? child : new Text(String(child))));
