// Draws a large project as a table: a row for each layer, and in it what the layer takes from each other.
const opened = new Set();
const groups = nodes.map((_, index) => groupOf(index));
const isBroken = (edge) => edge.violations.length > 0;
let order = [];

// Users come before what they use: next is always the layer that the remaining ones need least.
function layOut() {
  const rest = new Set(groups.filter((_, index) => isShown(index)));
  const crossing = edges.filter((edge) => groups[edge.from] !== groups[edge.to]);
  const isOpen = (edge) => rest.has(groups[edge.from]) && rest.has(groups[edge.to]);
  const count = (end, name) => crossing.filter((edge) => groups[edge[end]] === name && isOpen(edge)).length;
  order = [];
  while (rest.size) {
    const need = (name) => (count("to", name) + 1) / (count("from", name) + 1);
    const [next] = [...rest].sort((a, b) => need(a) - need(b));
    order.push(next);
    rest.delete(next);
  }
}

// Drawing replaces every button, so the keyboard's focus is handed on by id.
function onClick(button, id, action) {
  button.id = id;
  button.onclick = (event) => {
    event.stopPropagation();
    action();
    $(id)?.focus({ preventScroll: true });
  };
}

function drawLayer(heading, cell, name, { query, all, shown, near, lit, hasFocus }) {
  const members = all.filter((index) => groups[index] === name);
  const files = members.reduce((sum, index) => sum + nodes[index].files, 0);
  const toggle = add(heading, "button", undefined, "toggle");
  add(toggle, "b", name);
  toggle.append(name === "dependencies" ? `${members.length}` : counted(members.length, "module") + (files ? `, ${counted(files, "file")}` : ""));
  toggle.setAttribute("aria-expanded", opened.has(name));
  onClick(toggle, `layer${order.indexOf(name)}`, () => {
    if (!opened.delete(name)) opened.add(name);
    update();
  });
  // A closed layer still shows the modules that the selection or the search is about.
  const visible = members.filter((index) => opened.has(name) || ((hasFocus || query) && lit.has(index)));
  if (!opened.has(name) && !hasFocus && !query) {
    const largest = [...members].sort((a, b) => nodes[b].files - nodes[a].files).slice(0, 6);
    add(cell, "p", largest.map((index) => nodes[index].name).join(", ") + (members.length > 6 ? ", …" : ""), "hint");
  }
  for (const index of visible) {
    const chip = add(cell, "button", nodes[index].name, "node");
    chip.classList.toggle("used", index !== selected && near.some((edge) => edge.to === index));
    chip.classList.toggle("user", index !== selected && near.some((edge) => edge.from === index));
    chip.classList.toggle("broken", shown.some((edge) => edge.from === index && isBroken(edge)));
    onClick(chip, "n" + index, () => select(index));
  }
}

function drawCount(cell, from, to, between) {
  if (!between.length) return;
  const title = from === to ? `Within ${from}` : `${from} → ${to}`;
  const broken = between.filter(isBroken).length;
  const button = add(cell, "button", broken ? `${broken} of ${between.length}` : between.length, "count");
  button.title = `${title}: ${counted(between.length, "dependency", "dependencies")}` + (broken ? `, ${broken} against the rules` : "");
  button.classList.toggle("within", from === to);
  button.classList.toggle("broken", broken > 0);
  button.classList.toggle("selected", link?.title === title);
  onClick(button, `link${order.indexOf(from)}_${order.indexOf(to)}`, () => {
    [selected, link] = [null, { title, edges: between }];
    update();
  });
}

function draw(state) {
  const top = canvas.scrollTop;
  canvas.replaceChildren();
  add(canvas, "p", `Each number counts the dependencies of a row's layer on a column's, and red ones break a rule. Click a layer to open it, or a number to list them. ${canvas.dataset.note}`);
  const table = add(canvas, "table");
  const columns = order.filter((name) => state.shown.some((edge) => groups[edge.to] === name));
  const head = add(add(table, "thead"), "tr");
  for (const name of ["This layer depends on →", ...columns]) add(head, "th", name).scope = "col";
  for (const name of order) {
    const body = add(table, "tbody"), row = add(body, "tr"), members = add(add(body, "tr"), "td", undefined, "members");
    members.colSpan = columns.length + 1;
    drawLayer(add(row, "th"), members, name, state);
    const leaving = (selected === null ? state.shown : state.near).filter((edge) => groups[edge.from] === name);
    for (const other of columns) drawCount(add(row, "td"), name, other, leaving.filter((edge) => groups[edge.to] === other));
  }
  canvas.scrollTop = top;
}

const view = { layOut, draw };
canvas.className = "layers";
for (const control of document.querySelectorAll(".diagram-only")) control.hidden = true;
restart();
