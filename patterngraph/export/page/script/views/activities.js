// What surrounds an activity, and a chain of activities as a funnel.
import { address, go, href } from "../address.js";
import { el } from "../dom.js";
import { neighbourOf } from "../filters.js";
import { byCourse, log, ranked, weightOf } from "../log.js";
import { chainNamed, embedder, fitting } from "../matching.js";
import { bar, firstOf, link, panel, remark, sideBySide, table, toCases } from "../parts.js";
import { medianTime, timeDiagram } from "../timing.js";
import { count, lasting, nameOf, percent } from "../words.js";
import { activitiesPanel } from "./pathways.js";

/** @param {unknown[]} names @returns {Changes} */
const toChain = (names) => ({ view: "activities", chain: JSON.stringify(names) });

/** @param {number[]} rows */
export function activitiesView(rows) {
  /** @type {string[]} */
  const names = JSON.parse(address.get("chain") ?? "[]");
  if (!Array.isArray(names)) throw new SyntaxError("A chain is a list.");
  if (!names.length) return activitiesPanel(rows, 50);
  return [funnel(names, rows), sideBySide(neighbours(names, rows, false), neighbours(names, rows, true))];
}

/** @param {string[]} names @param {number[]} rows */
function funnel(names, rows) {
  const embed = embedder(chainNamed(names));
  const total = weightOf(rows);
  const reaching = names.map((_, step) => rows.filter((row) => embed(log.course[row]).length > step));
  const lines = names.map((name, step) => {
    const soFar = names.slice(0, step + 1);
    const weight = weightOf(reaching[step]);
    const before = step ? weightOf(reaching[step - 1]) : 0;
    const waits = step && log.clock && weight ? timeDiagram(chainNamed(soFar), reaching[step]).waits : [];
    return [
      [name, " ", names.length > 1 && link(toChain(names.toSpliced(step, 1)), el("span", { class: "soft" }, "remove")), bar(weight, total)],
      toCases({ through: [JSON.stringify(soFar)] }, `${count(weight)} (${percent(weight, total)})`),
      names.length > 1 && [step > 0 && toCases({ short: [JSON.stringify(soFar)] }, `${count(before - weight)} (${percent(before - weight, before)})`)],
      names.length > 1 && log.clock !== null && waits.slice(-1).map((wait) => lasting(medianTime(wait))),
    ];
  });
  const next = el("select", { id: "next", "aria-label": "A later step" }, log.activities.map((value) => el("option", { value }, value)));
  return panel(
    "funnel",
    names.join(" → "),
    remark("The cases that go through these steps in turn. Other steps may come between."),
    table(["Step", "Cases", names.length > 1 && "Dropped off", names.length > 1 && log.clock !== null && "Median wait"], lines),
    el("div", { class: "actions" }, "And later", next, el("button", { click: () => go(href(toChain([...names, next.value]))) }, "Add step")),
  );
}

/** @param {string[]} names @param {number[]} rows @param {boolean} isAfter */
function neighbours(names, rows, isAfter) {
  const find = neighbourOf(names, isAfter);
  const total = weightOf(rows.filter(fitting(chainNamed(names))));
  const weights = new Float64Array(log.labels.length + 1); // the first is for no event
  byCourse(rows).forEach((weight, course) => {
    if (weight && find(course) >= -1) weights[find(course) + 1] += weight;
  });
  const [shown, more] = firstOf(ranked(weights), 8);
  const side = isAfter ? "after" : "before";
  const lines = shown.map((index) => {
    const step = log.labels[index - 1]?.map((each) => log.activities[each]);
    const added = step?.length === 1 ? step[0] : step;
    const words = step
      ? link(toChain(isAfter ? [...names, added] : [added, ...names]), nameOf(log.labels[index - 1]))
      : `Nothing: the case ${isAfter ? "ends" : "starts"}`;
    const cases = toCases({ [side]: [JSON.stringify([names, index - 1])] }, count(weights[index]));
    return [[words, bar(weights[index], total)], cases, percent(weights[index], total)];
  });
  return panel(
    side,
    `Right ${side} ${isAfter ? names.at(-1) : names[0]}`,
    remark("Where a case first gets there. Choose a step to add it to the chain."),
    table(["Step", "Cases", "Share"], lines),
    more,
  );
}
