// What sets the cases with an outcome apart.
import { activeFilters } from "../address.js";
import { el } from "../dom.js";
import { log, weightOf } from "../log.js";
import { bar, panel, remark, table, toCases } from "../parts.js";
import { count, nCases, percent } from "../words.js";

/** @param {number[]} rows */
export function findingsView(rows) {
  const { phrases, classes, findings } = /** @type {Question} */ (log.question);
  const counted = rows.filter((row) => classes[row] >= 0);
  const leftOut = weightOf(rows) - weightOf(counted);
  const panels = phrases.map((phrase, outcome) => {
    /** @param {number[]} own @param {Changes} filters */
    function rate(own, filters) {
      const [hits, all] = [weightOf(own.filter((row) => classes[row] === outcome)), weightOf(own)];
      const cell = [el("b", {}, percent(hits, all)), el("div", {}, toCases({ ...filters, outcome: `${outcome}` }, count(hits)), " of ", toCases(filters, count(all)))];
      return { hits, all, cell };
    }
    const lines = findings.flatMap((finding, number) => {
      if (finding.class !== outcome) return [];
      const members = new Set(finding.cases);
      const these = rate(counted.filter((row) => members.has(row)), { finding: [`${number}`] });
      const others = rate(counted.filter((row) => !members.has(row)), { besides: [`${number}`] });
      const words = [finding.words, el("span", { class: "soft" }, ` (${finding.chance})`)];
      return [[[words, bar(these.hits, these.all), bar(others.hits, others.all, "other")], these.cell, others.cell]];
    });
    const { hits, all } = rate(counted, {});
    return panel(
      `findings-${outcome}`,
      [toCases({ outcome: `${outcome}` }, count(hits)), ` of ${nCases(all)} (${percent(hits, all)}) ${phrase}`],
      lines.length ? table(["Cases", "Of these", "Of the others"], lines) : remark(`Nothing significant${log.ids ? "" : " in their steps"} sets them apart.`),
    );
  });
  return [
    panels,
    remark(
      "A finding goes with the outcome, and need not be its cause. ",
      !log.ids && "Only steps were looked at, since this page holds no attributes. ",
      leftOut > 0 && `Left out: ${nCases(leftOut)} without an outcome, such as those that may not have ended. `,
      activeFilters().length > 0 && "The counts are of the chosen cases. The findings and their p-values are of the whole log.",
    ),
  ];
}
