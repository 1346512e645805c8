// The cases behind a number, and one case as a timeline.
import { address, href } from "../address.js";
import { el } from "../dom.js";
import { beginTimes, byCourse, courseOf, durationOf, endTimes, firstEvent, grouped, log, medianDuration, ranked, weightOf } from "../log.js";
import { diagramWithId, embedder, fitting } from "../matching.js";
import { bar, classShares, eventsOf, firstOf, link, oneBelowAnother, panel, remark, sideBySide, table, toCases } from "../parts.js";
import { picture } from "../picture.js";
import { isRunning } from "../timing.js";
import { caseName, count, exactly, lasting, moment, nameOf, nCases, percent } from "../words.js";
import { titleOf } from "./pathways.js";

const deviationOf = new Map(log.deviations.map((each) => [each.case, each]));

/** @param {number} row @param {Child[]} children */
export const toCase = (row, ...children) => link({ view: "case", case: log.ids?.[row] ?? `${row}` }, children);

/** @param {number[]} rows */
export function casesView(rows) {
  return [log.ids && listPanel(rows, log.ids), coursesPanel(rows)];
}

/** @param {number[]} rows @param {string[]} ids */
function listPanel(rows, ids) {
  const [shown, more] = firstOf(log.clock ? rows.toSorted((a, b) => durationOf(b) - durationOf(a)) : rows, 15);
  const lines = shown.map((row) => [
    [toCase(row, ids[row]), deviationOf.get(row)?.deviates && el("span", { class: "odd" }, " deviates"), el("div", {}, eventsOf(courseOf(row)))],
    log.clock !== null && moment(log.started[row], 10),
    log.clock !== null && lasting(durationOf(row)),
  ]);
  const copy = el("button", { click: () => navigator.clipboard.writeText(rows.map((row) => ids[row]).join("\n")).then(() => (copy.textContent = "Copied")) }, "Copy ids");
  return panel(
    "cases",
    nCases(weightOf(rows)),
    classShares(rows, {}),
    log.sampled > 0 && remark(`The sample has ${exactly(rows.length)} of them. Only those are listed, copied and saved.`),
    el("div", { class: "actions" }, copy, el("button", { click: () => save(rows, ids) }, "Save as CSV")),
    table([log.clock ? "Case, the longest first" : "Case", log.clock !== null && "Started", log.clock !== null && "Took"], lines),
    more,
  );
}

/** @param {number[]} rows */
function coursesPanel(rows) {
  const [weights, total] = [byCourse(rows), weightOf(rows)];
  const all = ranked(weights);
  const [shown, more] = firstOf(all, log.ids ? 5 : 20);
  const isShown = new Set(shown);
  const members = new Map(grouped(rows.filter((row) => isShown.has(log.course[row])), (row) => log.course[row]));
  const lines = shown.map((course) => {
    const own = (members.get(course) ?? []).toSorted((a, b) => durationOf(a) - durationOf(b));
    return [
      [toCase(own[own.length >> 1], eventsOf(log.courses[course])), bar(weights[course], total)],
      toCases({ course: `${course}` }, count(weights[course])),
      percent(weights[course], total),
      log.clock !== null && lasting(medianDuration(own)),
    ];
  });
  return panel(
    "courses",
    `${nCases(total)} in ${exactly(all.length)} ${all.length === 1 ? "course" : "courses"}`,
    !log.ids && classShares(rows, {}),
    remark("A course is exactly these steps, in this order. Open one to see a typical case.", !log.ids && " This page holds no case ids."),
    table(["Course", "Cases", "Share", log.clock !== null && "Median time"], lines),
    more,
  );
}

/** A spreadsheet must not take a name for a formula. @param {string | number} value */
function csvCell(value) {
  return typeof value === "number" ? value : `"${value.replace(/(?:^|(?<=;))(?=[\s"]*[-=+@－＝＋＠])/g, "'").replaceAll('"', '""')}"`;
}

/** @param {number[]} rows @param {string[]} ids */
function save(rows, ids) {
  const heading = ["id", "pathway", "class", "started", "duration", "steps", ...log.attributes.map((each) => each.name)];
  const lines = rows.map((row) => [
    ...[ids[row], log.pathways[log.pathway[row]].id, log.classes[log.class[row]] ?? ""],
    ...(log.clock ? [moment(log.started[row], 19), Number(durationOf(row).toFixed(6))] : ["", ""]),
    courseOf(row).labels.map((label, event) => `${courseOf(row).overlaps[event] ? " ‖ " : event ? " > " : ""}${nameOf(log.labels[label])}`).join(""),
    ...log.attributes.map(({ values, codes }) => values[codes[row]] ?? ""),
  ]);
  const text = [heading, ...lines].map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("");
  el("a", { href: URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" })), download: "cases.csv" }).click();
}

export function caseView() {
  const given = address.get("case") ?? "";
  const row = log.ids ? log.ids.indexOf(given) : Number(given);
  if (log.course[row] === undefined) return panel("missing", "This case is not in this page", remark(given));
  const chosen = diagramWithId(address.get("fits") ?? address.get("only"));
  const pathway = log.pathways[log.pathway[row]];
  const diagram = chosen && fitting(chosen)(row) ? chosen : pathway;
  const landings = embedder(diagram)(log.course[row]);
  const boxes = diagram.vertices.map((activities, vertex) => ({ activities, note: `step ${landings[vertex] + 1}`, link: href({ view: "cases", fits: diagram.id }) }));
  const tied = panel(
    "tied",
    diagram === pathway ? link({ view: "pathways", open: pathway.id }, titleOf(pathway)) : "The diagram in this case",
    boxes.length > 0 && [
      remark("Each box names its step in the timeline, where that step is bold."),
      picture(boxes, diagram.edges.map(([from, to]) => ({ from, to }))),
    ],
  );
  const values = log.attributes
    .filter(({ codes }) => codes[row] >= 0)
    .map(({ name, values, codes }) => [name, toCases({ attribute: [JSON.stringify([name, "is", values[codes[row]]])] }, `${values[codes[row]]}`)]);
  const attributes = values.length > 0 && panel("attributes", "Attributes", table(["Name", "Value"], values));
  return sideBySide(timeline(row, landings), oneBelowAnother(tied, attributes));
}

/** @param {number} row @param {number[]} landings */
function timeline(row, landings) {
  const { labels, overlaps } = courseOf(row);
  const deviation = deviationOf.get(row);
  const whole = durationOf(row) || 1;
  const [shown, more] = firstOf(labels, 200);
  const lines = shown.map((label, event) => {
    const [began, ended] = [beginTimes, endTimes].map((times) => times[firstEvent[row] + event]);
    const isOdd = deviation?.deviates && deviation.at === event + 1;
    const style = `left:calc(${began / whole} * (100% - 8px));width:${(100 * (ended - began)) / whole}%`;
    return [
      [
        el(landings.includes(event) ? "b" : "span", {}, `${event + 1}. ${nameOf(log.labels[label])}`),
        overlaps[event] > 0 && el("span", { class: "soft" }, ` overlaps ${overlaps[event] > 1 ? `${event + 1 - overlaps[event]} to ` : ""}${event}`),
        isOdd && el("span", { class: "odd" }, deviation.kind === "missing" ? ` ◂ ${deviation.item} is missing before this` : ` ◂ ${deviation.kind}`),
        log.clock && el("span", { class: "track" }, el("span", { style })),
      ],
      log.clock !== null && [lasting(began), log.ids && el("div", { class: "soft" }, moment(log.started[row] + began))],
      log.lengths.length > 0 && (isRunning(row, event) ? "running" : lasting(ended - began)),
    ];
  });
  const facts = [
    log.clock && `Started ${moment(log.started[row])}, and took ${lasting(durationOf(row))}`,
    log.class[row] >= 0 && `Class ${log.classes[log.class[row]]}`,
  ];
  return panel(
    "case",
    caseName(row),
    remark(facts.filter(Boolean).join(" · ")),
    deviation && el("p", { class: "odd" }, deviation.deviates && `${deviation.reason ?? "It deviates, though no one step accounts for that."} `, deviation.slow),
    table(["Step", log.clock !== null && "Since start", log.lengths.length > 0 && "Took"], lines),
    more,
  );
}
