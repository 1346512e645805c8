// The lattice: diagrams that many cases share, from the general to the specific.
import { activeFilters, address, href } from "../address.js";
import { el } from "../dom.js";
import { conceptWithId, log, weightOf } from "../log.js";
import { fitting, followingExactly } from "../matching.js";
import { classShares, firstOf, legend, link, oneBelowAnother, panel, remark, sideBySide, table, timedParts, toCases } from "../parts.js";
import { picture } from "../picture.js";
import { aFew, count, exactly, nameOf, percent } from "../words.js";

/** @param {string} id */
export function notHere(id) {
  const isPart = log.concepts.length < log.allConcepts;
  return panel(
    "missing",
    "That diagram is not in this page",
    el("p", {}, `There is no diagram ${id} here. `, isPart ? partOfAll() : "The link may be for another page."),
    link({ view: "pathways" }, "Go to the start"),
  );
}

const partOfAll = () => `The page has ${exactly(log.concepts.length)} of ${exactly(log.allConcepts)} diagrams: the summary and the most frequent.`;

/** Its cases among the chosen ones, in words. Without a filter, the count is that of the whole log. @param {Concept} concept @param {number[]} rows */
function share(concept, rows) {
  const own = rows.filter(fitting(concept));
  const [weight, total] = activeFilters().length ? [weightOf(own), weightOf(rows)] : [concept.support, log.total];
  const number = activeFilters().length ? count(weight) : exactly(weight);
  return { own, total, cases: log.course.length ? toCases({ fits: concept.id }, number) : number, part: percent(weight, total) };
}

/** @param {Concept} concept @param {number[]} rows */
export function card(concept, rows) {
  const { own, cases, part } = share(concept, activeFilters().length || log.classes.length ? rows : []);
  const target = href({ view: "diagram", open: concept.id });
  const boxes = concept.vertices.map((activities) => ({ activities, link: target }));
  return el(
    "div",
    { class: "panel card" },
    el("p", {}, cases, ` cases (${part}) have `, el("a", { class: "open", href: target }, "at least these steps")),
    classShares(own, { fits: concept.id }),
    picture(boxes, concept.edges.map(([from, to]) => ({ from, to }))),
    concept.remarks.map((text) => remark(text)),
  );
}

/** @param {number[]} rows */
export function diagramsView(rows) {
  const first = log.summary.flatMap((id) => conceptWithId.get(id) ?? []);
  const [shown, more] = firstOf([...new Set([...first, ...log.concepts])], 6);
  return [
    panel(
      "diagrams",
      "What many cases have in common",
      remark(
        "Unlike pathways, these diagrams share their cases. The most telling come first. Open one to go to more general and more specific ones. ",
        log.concepts.length < log.allConcepts && partOfAll(),
      ),
    ),
    el("div", { class: "cards" }, shown.map((concept) => card(concept, rows))),
    more,
  ];
}

/** A name for each vertex that tells repeats apart, and each pair of names that has a path. @param {Diagram} diagram */
function factsOf({ vertices, edges }) {
  /** @type {Map<number, number>} */
  const seen = new Map();
  const names = vertices.map((own) => own.map((each) => `${each}#${seen.set(each, (seen.get(each) ?? 0) + 1).get(each)}`));
  const later = vertices.map(() => /** @type {Set<number>} */ (new Set()));
  for (const [from, to] of edges.toSorted((a, b) => b[0] - a[0])) for (const each of [to, ...later[to]]) later[from].add(each);
  const vertexOf = new Map(names.flatMap((own, vertex) => own.map((name) => [name, vertex])));
  return { names, later, vertexOf };
}

/** The vertices and edges of one diagram that another lacks. @param {Diagram} diagram @param {Diagram} other */
function surplus(diagram, other) {
  const { names } = factsOf(diagram);
  const { later, vertexOf } = factsOf(other);
  const twins = names.map((own) => own.map((name) => vertexOf.get(name) ?? -1));
  const vertices = twins.flatMap((own, vertex) => (own.some((each) => each < 0 || each !== own[0]) ? [vertex] : []));
  const edges = diagram.edges.filter(([a, b]) => !vertices.includes(a) && !vertices.includes(b) && !later[twins[a][0]].has(twins[b][0]));
  const words = [
    ...vertices.map((vertex) => {
      const isRepeat = names[vertex].some((name) => !name.endsWith("#1"));
      return (isRepeat ? "a further " : "") + nameOf(diagram.vertices[vertex]) + (names[vertex].length > 1 ? " at once" : "");
    }),
    ...edges.map(([a, b]) => `${nameOf(diagram.vertices[a])} before ${nameOf(diagram.vertices[b])}`),
  ];
  return { vertices, edges, words: aFew([...new Set(words)]) || "a longer chain of the same steps" };
}

/** @param {number[]} rows */
export function diagramView(rows) {
  const concept = conceptWithId.get(address.get("open") ?? "");
  if (!concept) return notHere(address.get("open") ?? "");
  const { own, total, cases, part } = share(concept, rows);
  const [boxes, arrows] = timedParts(concept, own, { fits: concept.id });
  const other = conceptWithId.get(address.get("beside") ?? "");
  const isMoreSpecific = other !== undefined && other.support > concept.support;
  const difference = other && (isMoreSpecific ? surplus(concept, other) : surplus(other, concept));
  if (other) mark(concept, other, boxes, arrows);
  const exact = weightOf(own.filter(followingExactly(concept)));
  const above = concept.predecessors.flatMap((id) => conceptWithId.get(id) ?? []);
  const below = log.concepts.filter((each) => each.predecessors.includes(concept.id));
  return sideBySide(
    panel(
      "opened",
      [cases, ` cases (${part}) have at least these steps`],
      log.course.length > 0 &&
        el("p", {}, "They may have others too. ", toCases({ only: concept.id }, count(exact)), ` (${percent(exact, total)}) have these steps and no others.`),
      difference && el("p", { id: "difference" }, isMoreSpecific ? "Marked in green, it adds: " : "Marked in green is where it no longer asks for: ", el("b", {}, difference.words)),
      classShares(own, { fits: concept.id }),
      picture(boxes, arrows),
      concept.remarks.map((text) => el("p", {}, text)),
      legend(),
      remark(`Diagram ${concept.id}`),
    ),
    oneBelowAnother(
      relatives("general", concept, above, concept.predecessors.length, rows),
      relatives("specific", concept, below, concept.successors, rows),
    ),
  );
}

/**
 * What the diagram adds to the other, or else the boxes next to what it does without.
 * @param {Concept} concept @param {Concept} other @param {import("../picture.js").Box[]} boxes @param {import("../picture.js").Arrow[]} arrows
 */
function mark(concept, other, boxes, arrows) {
  if (other.support > concept.support) {
    const { vertices, edges } = surplus(concept, other);
    for (const vertex of vertices) boxes[vertex].kind = "marked";
    concept.edges.forEach((edge, at) => edges.includes(edge) && (arrows[at].kind = "marked"));
    return;
  }
  const { vertices, edges } = surplus(other, concept);
  const [{ names }, { vertexOf }] = [factsOf(other), factsOf(concept)];
  const near = other.edges.filter((edge) => edges.includes(edge) || edge.some((end) => vertices.includes(end)));
  for (const name of [...vertices, ...near.flat()].flatMap((vertex) => names[vertex])) {
    const box = boxes[vertexOf.get(name) ?? -1];
    if (box) box.kind = "marked";
  }
}

/** @param {"general" | "specific"} kind @param {Concept} concept @param {Concept[]} found @param {number} all @param {number[]} rows */
function relatives(kind, concept, found, all, rows) {
  const [shown, more] = firstOf(found, 8);
  const lines = shown.map((other) => {
    const { cases, part } = share(other, activeFilters().length ? rows : []);
    const words = kind === "general" ? `Need not have ${surplus(concept, other).words}` : `With ${surplus(other, concept).words}`;
    return [link({ view: "diagram", open: other.id, beside: concept.id }, words), cases, part];
  });
  return panel(
    kind,
    `More ${kind}`,
    lines.length > 0 && table(["Difference", "Cases", "Share"], lines),
    more,
    all > found.length ? remark(`${exactly(all - found.length)} more are not in this page.`) : !all && remark("There is none."),
  );
}
