// The first view: how the cases divide, where their time goes, and their activities.
import { address, go, href } from "../address.js";
import { el } from "../dom.js";
import { allCases, byActivity, grouped, log, medianDuration, ranked, weightOf } from "../log.js";
import { followingExactly } from "../matching.js";
import { bar, classShares, firstOf, legend, link, oneBelowAnother, panel, remark, sideBySide, table, timedParts, toCases } from "../parts.js";
import { picture } from "../picture.js";
import { medianTime, slowSteps, totalTime } from "../timing.js";
import { count, lasting, nameOf, nCases, percent } from "../words.js";
import { notHere } from "./diagrams.js";

const DETAILS = [Infinity, 0.5, 0.25, 0.1, 0.05]; // the share from which a step of some cases is drawn
const NAMED = 8; // such steps that are listed

/** @param {Pathway} pathway */
export const titleOf = (pathway) => (pathway.id === "rest" ? "" : `${log.pathways.indexOf(pathway) + 1}. `) + pathway.caption;

/** @param {number[]} rows */
export const byPathway = (rows) =>
  grouped(rows, (row) => log.pathways[log.pathway[row]])
    .map(([pathway, own]) => ({ pathway, own, weight: weightOf(own) }))
    .sort((a, b) => Number(a.pathway.id === "rest") - Number(b.pathway.id === "rest") || b.weight - a.weight);

/** @param {number[]} rows */
export function pathwaysView(rows) {
  const groups = byPathway(rows);
  const id = address.get("open") ?? groups[0].pathway.id;
  const pathway = log.pathways.find((each) => each.id === id);
  if (!pathway) return notHere(id);
  const own = groups.find((each) => each.pathway === pathway)?.own ?? [];
  return sideBySide(
    oneBelowAnother(division(groups, weightOf(rows), pathway), log.clock && activitiesPanel(rows)),
    oneBelowAnother(pathwayPanel(pathway, own, weightOf(rows)), log.clock ? slowPanel(rows) : activitiesPanel(rows)),
  );
}

/** @param {ReturnType<typeof byPathway>} groups @param {number} total @param {Pathway} open */
function division(groups, total, open) {
  const lines = groups.map(({ pathway, own, weight }) => [
    [link({ open: pathway.id }, titleOf(pathway)), bar(weight, total), classShares(own, { pathway: pathway.id })],
    toCases({ pathway: pathway.id }, count(weight)),
    percent(weight, total),
    log.clock !== null && lasting(medianDuration(own)),
  ]);
  return panel(
    "pathways",
    "How the cases divide",
    remark("Each case is in one pathway: the one that describes it best."),
    classShares(groups.flatMap((each) => each.own), {}),
    table(["Pathway", "Cases", "Share", log.clock !== null && "Median time"], lines, groups.findIndex((each) => each.pathway === open)),
  );
}

/** @param {Pathway} pathway @param {number[]} rows @param {number} total */
function pathwayPanel(pathway, rows, total) {
  const [weight, filters] = [weightOf(rows), { pathway: pathway.id }];
  const [boxes, arrows] = timedParts(pathway, pathway.vertices.length ? rows : [], filters);
  const having = byActivity(rows);
  const follows = new Map(pathway.follows);
  const detail = Math.min(Math.max(Math.round(Number(address.get("detail") ?? 2)) || 0, 0), DETAILS.length - 1);
  const others = ranked(having).filter((activity) => !pathway.vertices.flat().includes(activity));
  const drawn = others.filter((activity) => follows.has(activity) && having[activity] >= DETAILS[detail] * weight);
  /** @param {number} activity */
  const withIt = (activity) => ({ view: "cases", ...filters, with: [log.activities[activity]] });
  for (const activity of drawn) {
    arrows.push({ from: follows.get(activity) ?? 0, to: boxes.length, kind: "optional" });
    boxes.push({ activities: [activity], note: `in ${percent(having[activity], weight)}`, kind: "optional", link: href(withIt(activity)) });
  }
  const listed = others.filter((activity) => !drawn.includes(activity));
  const exact = weightOf(rows.filter(followingExactly(pathway)));
  const slider = el("input", {
    ...{ id: "detail", type: "range", min: 0, max: DETAILS.length - 1, value: detail },
    change: () => go(href({ detail: slider.value }), { replaces: true, stays: true }),
  });
  return panel(
    "opened",
    titleOf(pathway),
    el(
      "p",
      {},
      [toCases(filters, nCases(weight)), ` (${percent(weight, total)}). `],
      boxes.length > 0 && [
        "All have the solid steps, in this order. ",
        [toCases({ ...filters, only: pathway.id }, count(exact)), " of them have no other step, and no repeat."],
      ],
    ),
    follows.size > 0 && el("label", { class: "soft" }, "Less detail ", slider, " More"),
    boxes.length > 0 && [picture(boxes, arrows), legend()],
    listed.length > 0 &&
      remark(
        "Some also have: ",
        listed.slice(0, NAMED).map((each, at) => [at > 0 && ", ", link(withIt(each), `${log.activities[each]} (${percent(having[each], weight)})`)]),
        listed.length > NAMED && [" and ", link({ view: "activities", ...filters }, `${listed.length - NAMED} more`)],
      ),
  );
}

const slowestOfAll = log.clock ? slowSteps(allCases) : [];

/** @param {number[]} rows */
function slowPanel(rows) {
  const total = totalTime(rows);
  const [steps, more] = firstOf(rows === allCases ? slowestOfAll : slowSteps(rows), 8);
  const lines = steps.map((step) => {
    const later = nameOf(log.labels[step.later]);
    const words = step.earlier < 0 ? `Work on ${later}` : `${nameOf(log.labels[step.earlier])} → ${later}`;
    const cases = toCases({ step: [JSON.stringify([step.earlier, step.later])] }, count(weightOf(step.rows)));
    return [[words, bar(step.total, total, "time")], cases, lasting(medianTime(step)), percent(step.total, total)];
  });
  return panel(
    "slow",
    "Where the time goes",
    remark(`The median case takes ${lasting(medianDuration(rows))}. A wait is from one step to the very next, added up within a case.`),
    table(["Wait", "Cases", "Median", "Of all time"], lines),
    more,
  );
}

/** @param {number[]} rows */
export function activitiesPanel(rows, size = 12) {
  const [having, total] = [byActivity(rows), weightOf(rows)];
  const [shown, more] = firstOf(ranked(having), size);
  const lines = shown.map((activity) => {
    const name = log.activities[activity];
    return [
      [link({ view: "activities", chain: JSON.stringify([name]) }, name), bar(having[activity], total)],
      toCases({ with: [name] }, count(having[activity])),
      percent(having[activity], total),
    ];
  });
  const hint = remark("Open one to see what comes before and after it.");
  return panel("activities", "Activities", hint, table(["Activity", "Cases", "Share"], lines), more);
}
