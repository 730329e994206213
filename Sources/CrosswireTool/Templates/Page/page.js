// The side panel and the selection. A view, `diagram.js` or `layers.js`, draws the rest.
const $ = (id) => document.getElementById(id);
const { nodes, edges } = JSON.parse($("data").textContent);
const canvas = $("canvas");
const isShown = (index) => $("tests").checked || nodes[index].kind !== "test";
const counted = (count, noun, plural = noun + "s") => `${count} ${count === 1 ? noun : plural}`;
// A module's index, or else `{ title, edges }` for the dependencies of one layer on another.
let selected = null;
let link = null;

function add(parent, tag, text, className) {
  const element = parent.appendChild(document.createElement(tag));
  if (text !== undefined) element.textContent = text;
  if (className) element.className = className;
  return element;
}

// An item is a text, a module's index, or a list of those that make up one line.
function list(title, items, heading = `${title} (${items.length})`) {
  if (!items.length) return;
  const kind = title.toLowerCase().replaceAll(" ", "-");
  add($("details"), "h3", heading, kind);
  const ul = add($("details"), "ul", undefined, kind);
  for (const item of items) {
    const li = add(ul, "li");
    for (const part of [item].flat()) {
      if (typeof part === "string") li.append(part);
      else add(li, "button", nodes[part].name).onclick = () => select(part, true);
    }
  }
}

function groupOf(index) {
  const { layer, kind } = nodes[index];
  const unlayered = { test: "tests", app: "apps", executable: "apps", dependency: "dependencies" };
  return layer ?? unlayered[kind] ?? (nodes.some((node) => node.layer) ? "in no layer" : "modules");
}

function describeProject({ query, matches, shown }) {
  if (query) return matches.length ? list("Matches", matches) : add($("details"), "p", "No module matches.");
  const violations = [...new Set(shown.flatMap((edge) => edge.violations))];
  if (violations.length) list("Violations", violations);
  else add($("details"), "p", "No dependency breaks a rule.");
  const costly = matches.filter((index) => nodes[index].rebuilds).sort((a, b) => nodes[b].rebuilds - nodes[a].rebuilds);
  list("Costly", costly.slice(0, 10).map((index) => [index, ` ${nodes[index].rebuilds}`]), "Modules that a change rebuilds");
}

function describeModule({ near }) {
  const node = nodes[selected];
  add($("details"), "h2", node.name);
  add($("details"), "p", [node.kind, node.layer && `layer ${node.layer}`, node.package && `package ${node.package}`].filter(Boolean).join(", "));
  if (node.kind !== "dependency") add($("details"), "p", `A change rebuilds ${counted(node.rebuilds, "other module")}, counting tests.`);
  list("Violations", near.flatMap((edge) => edge.violations));
  list("Uses", near.filter((edge) => edge.from === selected).map((edge) => edge.to));
  list("Used by", near.filter((edge) => edge.to === selected).map((edge) => edge.from));
  list("Provides", node.provides);
  list("Needs", node.needs);
}

function describeLink() {
  add($("details"), "h2", link.title);
  list("Violations", link.edges.flatMap((edge) => edge.violations));
  list("Dependencies", link.edges.map((edge) => [edge.from, " → ", edge.to]));
}

function update() {
  const query = $("search").value.trim().toLowerCase();
  const all = nodes.map((_, index) => index).filter(isShown);
  const matches = all.filter((index) => nodes[index].name.toLowerCase().includes(query));
  const shown = edges.filter((edge) => isShown(edge.from) && isShown(edge.to));
  const near = link?.edges ?? shown.filter((edge) => edge.from === selected || edge.to === selected);
  const hasFocus = selected !== null || link !== null;
  const lit = new Set(hasFocus ? [selected, ...near.flatMap((edge) => [edge.from, edge.to])] : matches);
  const state = { query, all, matches, shown, near, lit, hasFocus };
  view.draw(state);
  for (const index of all) {
    $("n" + index)?.classList.toggle("dim", !lit.has(index));
    $("n" + index)?.classList.toggle("match", query !== "" && matches.includes(index));
    $("n" + index)?.classList.toggle("selected", index === selected);
  }
  $("details").replaceChildren();
  (link ? describeLink : hasFocus ? describeModule : describeProject)(state);
}

function select(index, scroll) {
  [selected, link] = [index, null];
  update();
  if (scroll) $("n" + index).scrollIntoView({ block: "center", inline: "center" });
}

function restart() {
  view.layOut();
  select(selected !== null && isShown(selected) ? selected : null);
}

$("search").oninput = () => {
  select(null);
  canvas.querySelector(".match")?.scrollIntoView({ block: "center", inline: "center" });
};
$("search").onkeydown = (event) => { if (event.key === "Enter") $("details").querySelector("button")?.click(); };
document.onkeydown = (event) => { if (event.key === "Escape") select(null); };
canvas.onclick = () => select(null);
$("tests").onchange = restart;
