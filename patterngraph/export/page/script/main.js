// Shows the view that the address names.
import { address, follow, go, href } from "./address.js";
import { el, replace } from "./dom.js";
import { select } from "./filters.js";
import { conceptWithId, log } from "./log.js";
import { link, panel, remark } from "./parts.js";
import { toolbar } from "./toolbar.js";
import { activitiesView } from "./views/activities.js";
import { casesView, caseView } from "./views/cases.js";
import { changesView } from "./views/changes.js";
import { deviationsView } from "./views/deviations.js";
import { diagramsView, diagramView } from "./views/diagrams.js";
import { findingsView } from "./views/findings.js";
import { pathwaysView } from "./views/pathways.js";
import { searchView } from "./views/search.js";

const hasCases = log.course.length > 0;
/** @type {{ name: string, draw: (rows: number[]) => Child, title?: string, tab?: string, isThere: boolean }[]} */
const VIEWS = [
  { name: "pathways", title: "Pathways", draw: pathwaysView, isThere: hasCases },
  { name: "activities", title: "Activities", draw: activitiesView, isThere: hasCases },
  { name: "cases", title: "Cases", draw: casesView, isThere: hasCases },
  { name: "findings", title: "Findings", draw: findingsView, isThere: log.question !== null },
  { name: "changes", title: log.changes ? "Changes" : "Compare", draw: changesView, isThere: hasCases },
  { name: "deviations", title: "Deviations", draw: deviationsView, isThere: hasCases },
  { name: "diagrams", title: "Diagrams", draw: diagramsView, isThere: log.concepts.length > 0 || !hasCases },
  { name: "case", tab: "cases", draw: caseView, isThere: hasCases },
  { name: "diagram", tab: "diagrams", draw: diagramView, isThere: true },
  { name: "search", draw: searchView, isThere: true },
].filter((view) => view.isThere);
const searchBox = /** @type {HTMLInputElement} */ (document.getElementById("search"));

function currentView() {
  const open = address.get("open") ?? "";
  const isPathway = address.get("view") === "diagram" && !conceptWithId.has(open) && log.pathways.some(({ id }) => id === open);
  return VIEWS.find(({ name }) => name === (isPathway ? "pathways" : address.get("view"))) ?? VIEWS[0];
}

/** @param {(typeof VIEWS)[number]} view @param {number[]} rows */
function drawn(view, rows) {
  if (hasCases && !rows.length && view.name !== "case") return panel("missing", "No case passes these filters", "Remove one above.");
  try {
    return view.draw(rows);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return panel("missing", "This link is damaged", link({ view: "pathways" }, "Go to the start"));
  }
}

searchBox.addEventListener("input", () => {
  const changes = searchBox.value.trim() ? { view: "search", q: searchBox.value } : { view: VIEWS[0].name, q: null };
  go(href(changes), { replaces: address.get("view") === "search", stays: true });
});

follow(({ scroll, stays }) => {
  const [view, selection, focused] = [currentView(), select(), document.activeElement];
  const tabs = VIEWS.filter(({ title }) => title).map(({ name, title }) =>
    el("a", { href: href({ view: name }), "aria-current": name === (view.tab ?? view.name) && "page" }, title),
  );
  replace("tabs", tabs);
  replace("filters", hasCases && toolbar(selection));
  replace("view", drawn(view, selection.rows));
  for (const each of document.querySelectorAll(".picture")) {
    const hidden = each.scrollWidth - each.clientWidth;
    each.scrollLeft = hidden / 2;
    if (hidden > 8) each.before(remark("↔ Scroll sideways for the whole picture."));
  }
  if (focused !== searchBox || !stays) searchBox.value = address.get("q") ?? "";
  if (stays) {
    document.getElementById(focused?.id ?? "")?.focus({ preventScroll: true });
  } else if (scroll !== undefined) {
    scrollTo(0, scroll);
  } else {
    arriveAt(/** @type {HTMLElement | null} */ (document.querySelector(address.has("open") ? "#opened h2, #missing h2" : "#view h2")));
  }
});

/** What was asked for comes into sight, and the keyboard goes on from there. @param {HTMLElement | null} heading */
function arriveAt(heading) {
  scrollTo(0, 0);
  heading?.focus({ preventScroll: true });
  const top = heading?.getBoundingClientRect().top ?? 0;
  if (address.has("open") && top > innerHeight / 5 && innerWidth <= 820) scrollTo(0, top - 20);
}
