// The filters that are set, and the form that adds more.
import { go, href, hrefWithout } from "./address.js";
import { el } from "./dom.js";
import { log, weightOf } from "./log.js";
import { toCases } from "./parts.js";
import { count, exactly, nCases, percent } from "./words.js";

const SUGGESTED = 200; // values of an attribute

/** @param {ReturnType<typeof import("./filters.js").select>} selection */
export function toolbar({ rows, chips }) {
  const weight = weightOf(rows);
  const all = log.sampled ? `${exactly(log.total)} cases` : nCases(log.total);
  const size = chips.length ? `${count(weight)} of ${all} (${percent(weight, log.total)})` : all;
  const adding = el("details", { toggle: () => adding.children.length < 2 && adding.append(form()) }, el("summary", {}, "Filter"));
  return [
    el("b", { id: "size" }, toCases({}, size)),
    log.sampled > 0 && el("span", { class: "soft" }, `≈ is estimated from a sample of ${exactly(log.sampled)}.`),
    chips.map(({ key, value, words }) =>
      el("a", { class: "chip", href: hrefWithout(key, value), title: "Remove this filter" }, `${words} ✕`),
    ),
    adding,
  ];
}

/** @param {string} name @param {string} title @param {string[]} values */
function choice(name, title, values, first = "") {
  const options = [first, ...values].map((value) => el("option", { value }, value));
  return el("label", {}, title, el("select", { name }, options));
}

function form() {
  const type = log.clock === "dates" ? "date" : "number";
  const suggestions = el("datalist", { id: "values" });
  const made = el(
    "form",
    {},
    [["with", "With"], ["without", "Without"], ["starts", "Starts with"], ["ends", "Ends with"]].map(([name, title]) =>
      choice(name, title, log.activities),
    ),
    log.clock &&
      [["from", "Started from"], ["until", "Started up to"]].map(([name, title]) =>
        el("label", {}, title, el("input", { name, type, step: "any" })),
      ),
    log.classes.length > 0 && choice("class", "Class", log.classes),
    log.attributes.length > 0 && [
      choice("name", "Attribute", log.attributes.map((each) => each.name)),
      choice("relation", "Relation", ["is at least", "is below"], "is"),
      el("label", {}, "Value", el("input", { name: "value", list: "values" }), suggestions),
    ],
    el("button", {}, "Apply"),
  );
  const given = () => /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(made)));
  made.addEventListener("change", () => {
    const values = log.attributes.find((each) => each.name === given().name)?.values ?? [];
    suggestions.replaceChildren(...values.slice(0, SUGGESTED).map((value) => el("option", { value })));
  });
  made.addEventListener("submit", (event) => {
    event.preventDefault();
    const { name, relation, value, ...plain } = given();
    if (name && value) plain.attribute = JSON.stringify([name, relation, value]);
    const filled = Object.entries(plain).filter(([, text]) => text);
    go(href(Object.fromEntries(filled.map(([key, text]) => [key, [text]]))));
  });
  return made;
}
