// All state is in the address, so that Back, reload and a copied link give the same place.

// These say what is shown. Every other key is a filter, which all views share.
const PLACE = ["view", "open", "beside", "chain", "case", "q", "shown"];
const SETTINGS = ["detail"];

/** A bare id opens that diagram. @param {string} hash */
function parse(hash) {
  const text = hash.replace(/^#/, "");
  return new URLSearchParams(/^\w+$/.test(text) ? { view: "diagram", open: text } : text);
}

export let address = parse(location.hash);

/** @returns {[string, string][]} */
export const activeFilters = () => [...address].filter(([key]) => !PLACE.includes(key) && !SETTINGS.includes(key));

/** The address with some changes. Another view leaves the place within this one. @param {Changes} changes */
export function href(changes, from = address) {
  const next = new URLSearchParams(from);
  if ("view" in changes) for (const key of PLACE) next.delete(key);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) next.delete(key);
    else if (!Array.isArray(value)) next.set(key, value);
    else for (const each of value) if (!next.has(key, each)) next.append(key, each);
  }
  return `#${next}`;
}

/** @param {string} key @param {string} value */
export function hrefWithout(key, value) {
  const next = new URLSearchParams(address);
  next.delete(key, value);
  return `#${next}`;
}

/** @type {(arrival: { scroll?: number, stays?: boolean }) => void} */
let show = () => {};

/** @param {string} hash @param {{ replaces?: boolean, stays?: boolean }} how */
export function go(hash, { replaces = false, stays = false } = {}) {
  remember();
  write(replaces ? "replaceState" : "pushState", null, hash);
  address = parse(hash);
  show({ stays });
}

const remember = () => write("replaceState", { scroll: scrollY }, location.hash);

/** @param {"pushState" | "replaceState"} method @param {object | null} state @param {string} hash */
function write(method, state, hash) {
  try {
    history[method](state, "", location.href.split("#")[0] + hash);
  } catch {
    // A notebook's frame may have no history of its own.
  }
}

/** @param {typeof show} render */
export function follow(render) {
  show = render;
  history.scrollRestoration = "manual";
  addEventListener("scrollend", remember);
  addEventListener("pagehide", remember);
  addEventListener("popstate", () => {
    address = parse(location.hash);
    show({ scroll: history.state?.scroll });
  });
  addEventListener("click", (event) => {
    const anchor = /** @type {Element} */ (event.target).closest("a[href^='#']");
    if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(anchor.getAttribute("href") ?? "", { stays: anchor.hasAttribute("data-stays") });
  });
  show({ scroll: history.state?.scroll ?? (address.has("open") ? undefined : 0) });
}
