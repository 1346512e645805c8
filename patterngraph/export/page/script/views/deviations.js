// The cases that stray from the usual order, and those with a very slow step.
import { oddity } from "../filters.js";
import { el } from "../dom.js";
import { log, weightOf } from "../log.js";
import { bar, firstOf, oneBelowAnother, panel, remark, sideBySide, table, toCases } from "../parts.js";
import { caseName, count, nCases, percent } from "../words.js";
import { toCase } from "./cases.js";

/** @param {Deviation[]} deviations */
const casesWith = (deviations) => weightOf(deviations.map((each) => each.case));

/** @param {Deviation[]} deviations @param {(deviation: Deviation) => string} wordsOf */
function oddCases(deviations, wordsOf) {
  const [shown, more] = firstOf(deviations, 8);
  return [el("ul", {}, shown.map((each) => el("li", {}, wordsOf(each), " ", toCase(each.case, log.ids ? caseName(each.case) : "See the case")))), more];
}

/** @param {number[]} rows */
export function deviationsView(rows) {
  const [chosen, total] = [new Set(rows), weightOf(rows)];
  const own = log.deviations.filter((each) => chosen.has(each.case));
  const [odd, slow] = [own.filter((each) => each.deviates), own.filter((each) => each.slow)];
  const kinds = [...Map.groupBy(odd, oddity)].map(([words, group]) => ({ words, weight: casesWith(group) }));
  const [shown, more] = firstOf(kinds.sort((a, b) => b.weight - a.weight), 12);
  const lines = shown.map(({ words, weight }) => [[words, bar(weight, casesWith(odd), "time")], toCases({ odd: [words] }, count(weight))]);
  return sideBySide(
    panel(
      "deviations",
      [toCases({ odd: ["any"] }, count(casesWith(odd))), ` of ${nCases(total)} (${percent(casesWith(odd), total)}) deviate`],
      remark("What is usual is learned from the whole log. A case counts once, by its oddest step."),
      lines.length > 0 && table(["Oddest step", "Cases"], lines),
      more,
    ),
    oneBelowAnother(
      odd.length > 0 && panel("oddest", "The oddest cases", oddCases(odd, (each) => each.reason ?? "No one step accounts for it.")),
      slow.length > 0 &&
        panel("slowest", [toCases({ odd: ["slow"] }, nCases(casesWith(slow))), " with a very slow step"], oddCases(slow, (each) => each.slow ?? "")),
    ),
  );
}
