// Two groups compared: the log with an earlier one, and the chosen cases with all others.
import { activeFilters } from "../address.js";
import { el } from "../dom.js";
import { allCases, byActivity, log, medianDuration, ranked, weightOf } from "../log.js";
import { bar, firstOf, link, panel, remark, sideBySide, table, toCases } from "../parts.js";
import { lasting, moment, nCases, percent } from "../words.js";
import { titleOf } from "./pathways.js";

/** @param {number[]} rows */
export function changesView(rows) {
  const chosen = new Set(rows);
  const others = allCases.filter((row) => !chosen.has(row));
  return [log.changes && sinceThen(log.changes), others.length ? againstOthers(rows, others) : invitation()];
}

/** @param {NonNullable<Contents["changes"]>} changes */
function sinceThen({ heading, rows, rare }) {
  const items = rows.map(({ sentence, pattern }) => {
    const names = pattern?.map((step) => step.map((each) => log.activities[each]));
    return el("li", {}, sentence, " ", names && toCases({ through: [JSON.stringify(names)] }, "See the cases"));
  });
  const scope = activeFilters().length > 0 && remark("This is of the whole log: the page does not hold the earlier cases.");
  return panel("changes", "What has changed", el("p", {}, heading), el("ol", {}, items), rare.map((text) => el("p", {}, text)), scope);
}

function invitation() {
  const starts = Float64Array.from(log.started).sort();
  const middle = log.clock && moment(starts[starts.length >> 1], 10);
  return panel(
    "compared",
    "Compare two groups",
    el("p", {}, "Set a filter, and this view holds its cases against all the others. For example:"),
    el(
      "ul",
      {},
      middle && el("li", {}, link({ from: [middle] }, `Cases that started from ${middle}, against earlier ones`)),
      log.classes.slice(0, 5).map((name) => el("li", {}, link({ class: [name] }, `Class ${name}`))),
      el("li", {}, link({ odd: ["any"] }, "Cases that deviate")),
    ),
  );
}

/** @param {number[]} rows */
function inEachPathway(rows) {
  const weights = new Float64Array(log.pathways.length);
  for (const row of rows) weights[log.pathway[row]] += log.weight[row];
  return weights;
}

/** @param {number[]} rows @param {number[]} others */
function againstOthers(rows, others) {
  const [ours, theirs] = [weightOf(rows), weightOf(others)];
  /** @param {string} title @param {(rows: number[]) => Float64Array} tally @param {(index: number) => [string, Changes]} describe */
  function differences(title, tally, describe) {
    const [here, there] = [tally(rows), tally(others)];
    const [shown, more] = firstOf(ranked(here.map((weight, index) => Math.abs(weight / ours - there[index] / theirs))), 10);
    const lines = shown.map((index) => {
      const [words, filters] = describe(index);
      const bars = [bar(here[index], ours), bar(there[index], theirs, "other")];
      return [[words, bars], toCases(filters, percent(here[index], ours)), percent(there[index], theirs)];
    });
    return panel(title.toLowerCase(), title, table(["The largest difference first", "These", "Others"], lines), more);
  }
  return [
    panel(
      "compared",
      [toCases({}, nCases(ours)), ` against the other ${nCases(theirs)}`],
      log.clock && el("p", {}, `The median case takes ${lasting(medianDuration(rows))}, against ${lasting(medianDuration(others))}.`),
      remark("These are plain shares, and not tested for chance.", log.clock && " Cases that started late may not have ended, and so have fewer steps."),
    ),
    sideBySide(
      differences("Activities", byActivity, (index) => [log.activities[index], { with: [log.activities[index]] }]),
      differences("Pathways", inEachPathway, (index) => [titleOf(log.pathways[index]), { pathway: log.pathways[index].id }]),
    ),
  ];
}
