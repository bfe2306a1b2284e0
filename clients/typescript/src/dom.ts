// Makes elements. Text is only ever added as text, so no name can become markup.

export type Leaf = Node | string | number | false | null | undefined;
export type Child = Leaf | Leaf[] | (Leaf | Leaf[])[];
export type Attributes = Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>;

export const h = <T extends keyof HTMLElementTagNameMap>(tag: T, attributes: Attributes = {}, ...children: Child[]) =>
  furnished(document.createElement(tag), attributes, children);

export const svg = <T extends keyof SVGElementTagNameMap>(tag: T, attributes: Attributes = {}, ...children: Child[]) =>
  furnished(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const classes = (...names: (string | false | null | undefined)[]) => names.filter(Boolean).join(" ");

/**
 * Replaces the children that differ, so a listener may depend only on what its element shows. The focus stays with the
 * element of the same id. An element whose `data-key` is unchanged is updated in place, and keeps its listeners, because
 * a tap is lost if its target is replaced while the finger is down.
 */
export function fill(parent: Element, ...children: Child[]) {
  const [old, fresh] = [[...parent.childNodes], nodes(children)];
  const focused = parent.contains(document.activeElement) && document.activeElement?.id;
  fresh.forEach((node, index) => {
    if (!old[index]) parent.append(node);
    else if (!old[index].isEqualNode(node)) update(old[index], node);
  });
  for (const node of old.slice(fresh.length)) node.remove();
  if (focused && document.activeElement?.id !== focused) focusOn(focused);
}

export const focusOn = (id: string) => document.getElementById(id)?.focus({ preventScroll: true });

/** Wraps a listener so that it ignores events while it is running. */
export function oneAtATime<E>(work: (event: E) => Promise<unknown>) {
  let busy = false;
  return async (event: E) => {
    if (busy) return;
    busy = true;
    await work(event).finally(() => (busy = false));
  };
}

function update(old: ChildNode, fresh: Node) {
  const kept = old instanceof HTMLElement && fresh instanceof HTMLElement && old.dataset.key;
  if (!kept || kept !== fresh.dataset.key) return old.replaceWith(fresh);
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  fill(old, [...fresh.childNodes]);
}

function furnished<E extends Element>(element: E, attributes: Attributes, children: Child[]) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodes(children));
  return element;
}

const nodes = (children: Child[]) =>
  children
    .flat(2)
    .filter((child) => child !== false && child != null && child !== "")
    .map((child) => (child instanceof Node ? child : new Text(String(child))));
