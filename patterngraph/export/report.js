// Names reach the page only as text nodes, or inside pictures that were escaped when drawn.
const PAGE = 24;
const CHIPS = 40;
const byId = (id) => document.getElementById(id);

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

const data = await unpack(byId("data").textContent);
const concepts = new Map(data.concepts.map((concept) => [concept.id, concept]));
const successors = new Map(data.concepts.map((concept) => [concept.id, []]));
const uses = data.items.map(() => 0);
for (const concept of data.concepts) {
  concept.items = new Set(concept.vertices.flat());
  for (const item of concept.items) uses[item] += 1;
  for (const id of concept.predecessors) successors.get(id)?.push(concept);
}
const used = [...uses.keys()].filter((item) => uses[item]).sort((a, b) => uses[b] - uses[a]);
const picked = new Set();
const count = (number) => number.toLocaleString("en");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function card(concept, tag = "a") {
  const share = element("b", {}, `${((100 * concept.support) / data.total).toFixed(1)}%`);
  const heading = element("span", {}, share, ` ${count(concept.support)} of ${count(data.total)} cases`);
  const made = element(tag, { className: "card", href: `#${concept.id}` }, heading);
  made.insertAdjacentHTML("beforeend", concept.picture);
  return made;
}

function cards(id, title, found, total = found.length) {
  const list = element("div", { className: "cards small", id });
  const more = element("button", {}, "Show more");
  more.onclick = () => {
    const shown = list.children.length;
    list.append(...found.slice(shown, shown + PAGE).map((concept) => card(concept)));
    more.hidden = list.children.length === found.length;
  };
  more.onclick();
  const absent = total > found.length ? `, of which ${count(total - found.length)} not in this page` : "";
  return [element("h2", {}, `${title}: ${count(total)}${absent}`), list, more];
}

function example(concept, [position, landings]) {
  const [id, events] = data.cases[position];
  const chips = events.map((items, event) => {
    const className = landings.includes(event) ? "event landed" : "event";
    return element("span", { className }, items.join(" + "));
  });
  return element("div", { className: "case" }, element("b", {}, id), ...chips);
}

function conceptView(concept) {
  const examples = element(
    "div",
    { className: "card examples", id: "examples" },
    element("span", {}, "Example cases. The diagram's boxes fall on the marked events."),
    ...concept.examples.map((each) => example(concept, each)),
  );
  const above = concept.predecessors.map((id) => concepts.get(id)).filter(Boolean);
  return [
    element("h2", {}, `Partial order ${concept.id}`),
    element("div", { className: "cards" }, card(concept, "div"), examples),
    ...cards("predecessors", "Predecessors (more general)", above, concept.predecessors.length),
    ...cards("successors", "Successors (more specific)", successors.get(concept.id), concept.successors),
  ];
}

function chip(item) {
  const button = element("button", {}, data.items[item]);
  button.setAttribute("aria-pressed", picked.has(item));
  button.onclick = () => {
    if (!picked.delete(item)) picked.add(item);
    byId("search").value = "";
    search();
  };
  return button;
}

function render() {
  const text = byId("search").value.trim().toLowerCase();
  const typed = used.filter((item) => data.items[item].toLowerCase().includes(text));
  const offered = typed.filter((item, position) => position < CHIPS && !picked.has(item));
  const rest = typed.length > CHIPS ? ` and ${count(typed.length - CHIPS)} more: type to find them` : "";
  byId("items").replaceChildren(...[...picked, ...offered].map(chip), rest);

  const concept = concepts.get(location.hash.slice(1));
  let view = concept && conceptView(concept);
  if (!view && (text || picked.size)) {
    const wanted = new Set(typed);
    const fits = ({ items }) =>
      [...picked].every((item) => items.has(item)) && [...items].some((item) => wanted.has(item));
    view = cards("found", "Partial orders found", data.concepts.filter(fits));
  }
  byId("view").replaceChildren(...(view ?? []));
  byId("view").hidden = !view;
  byId("summary").hidden = Boolean(view);
}

function search() {
  if (location.hash) history.pushState(null, "", "#");
  render();
}

byId("search").oninput = search;
document.querySelector("h1 a").onclick = () => {
  picked.clear();
  byId("search").value = "";
  search();
};
onhashchange = () => {
  render();
  scrollTo(0, 0);
};
render();
