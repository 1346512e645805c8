// What a text finds: activities with their pathways, cases, and diagrams.
import { address } from "../address.js";
import { el } from "../dom.js";
import { activitiesIn, byActivity, log, weightOf } from "../log.js";
import { bar, firstOf, link, panel, remark, table, toCases } from "../parts.js";
import { count, exactly, nCases, percent } from "../words.js";
import { toCase } from "./cases.js";
import { card } from "./diagrams.js";
import { byPathway, titleOf } from "./pathways.js";

/** @param {number[]} rows */
export function searchView(rows) {
  const typed = (address.get("q") ?? "").trim();
  /** @param {string} name */
  const matches = (name) => name.toLowerCase().includes(typed.toLowerCase());
  const having = byActivity(rows);
  const found = log.activities.flatMap((name, activity) => (matches(name) ? [activity] : []));
  const isNamed = (/** @type {number} */ activity) => Number(log.activities[activity].toLowerCase() === typed.toLowerCase());
  found.sort((a, b) => isNamed(b) - isNamed(a) || having[b] - having[a]);
  const wanted = new Set(found);
  const [activities, moreActivities] = firstOf(found, 3);
  const [cases, moreCases] = firstOf(rows.filter((row) => log.ids && matches(log.ids[row])), 30);
  const concepts = log.concepts.filter((each) => each.id === typed || each.vertices.some((own) => own.some((activity) => wanted.has(activity))));
  const [diagrams, moreDiagrams] = firstOf(concepts, 3);
  if (!found.length && !cases.length && !concepts.length) {
    const orCase = log.sampled ? "or sampled case " : "or case ";
    return panel("missing", `No activity ${log.ids ? orCase : ""}has “${typed}” in its name`, link({ view: "activities" }, "See all activities"));
  }
  return [
    log.course.length > 0 && [activities.map((activity) => itsPathways(activity, rows)), moreActivities],
    cases.length > 0 && panel("found-cases", "Cases", el("div", { class: "actions" }, cases.map((row) => toCase(row, log.ids?.[row]))), moreCases),
    concepts.length > 0 && [
      panel("found-diagrams", `In ${exactly(concepts.length)} ${concepts.length === 1 ? "diagram" : "diagrams"}`),
      el("div", { class: "cards" }, diagrams.map((concept) => card(concept, rows))),
      moreDiagrams,
    ],
  ];
}

/** @param {number} activity @param {number[]} rows */
function itsPathways(activity, rows) {
  const name = log.activities[activity];
  const own = rows.filter((row) => activitiesIn[log.course[row]].includes(activity));
  const sizes = new Map(byPathway(rows).map(({ pathway, weight }) => [pathway, weight]));
  const lines = byPathway(own).map(({ pathway, weight }) => [
    [link({ view: "pathways", open: pathway.id, with: [name] }, titleOf(pathway)), bar(weight, weightOf(own))],
    toCases({ pathway: pathway.id, with: [name] }, count(weight)),
    percent(weight, sizes.get(pathway) ?? 0),
  ]);
  return panel(
    `found-${activity}`,
    [`${name} is in `, toCases({ with: [name] }, nCases(weightOf(own)))],
    remark(link({ view: "activities", chain: JSON.stringify([name]) }, "What comes before and after it")),
    lines.length > 0 && table(["Their pathways", "Cases", "Of the pathway"], lines),
  );
}
