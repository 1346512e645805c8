// Making elements. Text is always a text node, and never markup.

/** @template {Element} Made @param {Made} made @param {Record<string, unknown>} attributes @param {Child[]} children */
export function fill(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, /** @type {EventListener} */ (value));
    else if (value !== false && value != null) made.setAttribute(name, `${value}`);
  }
  for (const child of children) {
    if (Array.isArray(child)) fill(made, {}, child);
    else if (child) made.append(child);
  }
  return made;
}

/** @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag @param {Record<string, unknown>} attributes @param {Child[]} children */
export const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Record<string, unknown>} attributes @param {Child[]} children */
export const shape = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id @param {Child[]} children */
export function replace(id, ...children) {
  const parent = /** @type {HTMLElement} */ (document.getElementById(id));
  parent.replaceChildren();
  fill(parent, {}, children);
}
