// Draws a small project as Graphviz laid it out.
let scale = 1;

function zoom(to) {
  const svg = canvas.firstElementChild, box = svg.viewBox.baseVal;
  const x = (canvas.scrollLeft + canvas.clientWidth / 2) / canvas.scrollWidth;
  const y = (canvas.scrollTop + canvas.clientHeight / 2) / canvas.scrollHeight;
  scale = to;
  svg.setAttribute("width", box.width * scale);
  svg.setAttribute("height", box.height * scale);
  canvas.scrollTo(x * canvas.scrollWidth - canvas.clientWidth / 2, y * canvas.scrollHeight - canvas.clientHeight / 2);
}

function fittingScale() {
  const box = canvas.firstElementChild.viewBox.baseVal;
  return Math.min(1.4, (canvas.offsetWidth - 20) / box.width, (canvas.offsetHeight - 20) / box.height);
}

function layOut() {
  canvas.replaceChildren($($("tests").checked ? "with-tests" : "without-tests").content.firstElementChild.cloneNode(true));
  for (const title of canvas.querySelectorAll("title")) title.remove();
  nodes.forEach((_, index) => $("n" + index)?.addEventListener("click", (event) => { event.stopPropagation(); select(index); }));
  // Never so small that names cannot be read; "Fit" gives the overview.
  zoom(Math.max(0.7, fittingScale()));
}

// Edges that the layout leaves out are drawn over it, so that showing them moves nothing.
function drawExtra(edge) {
  const [a, b] = [edge.from, edge.to].map((index) => $("n" + index).getBBox());
  const isSideways = b.x - a.x - a.width > 2 * Math.abs(b.y - a.y), isDown = b.y > a.y;
  const [x1, y1, x2, y2] = isSideways
    ? [a.x + a.width, a.y + a.height / 2, b.x, b.y + b.height / 2]
    : [a.x + a.width / 2, a.y + (isDown ? a.height : 0), b.x + b.width / 2, b.y + (isDown ? 0 : b.height)];
  const [x, y] = [(x1 + x2) / 2, (y1 + y2) / 2];
  const make = (tag) => document.createElementNS(canvas.firstElementChild.namespaceURI, tag);
  const group = make("g"), path = group.appendChild(make("path"));
  group.id = `e${edge.from}_${edge.to}`;
  group.setAttribute("class", edge.isTransitive ? "edge extra transitive" : "edge extra");
  path.setAttribute("d", `M${x1},${y1} C${isSideways ? [x, y1, x, y2] : [x1, y, x2, y]} ${x2},${y2}`);
  const first = canvas.querySelector(".node");
  first.parentNode.insertBefore(group, first);
}

function draw({ shown, near }) {
  for (const extra of canvas.querySelectorAll(".extra")) extra.remove();
  for (const edge of shown) {
    const id = `e${edge.from}_${edge.to}`, isNear = near.includes(edge);
    const isWanted = !edge.isTransitive || $("transitive").checked || isNear || edge.violations.length;
    if (isWanted && !$(id)) drawExtra(edge);
    $(id)?.classList.toggle("near", isNear);
    $(id)?.classList.toggle("broken", edge.violations.length > 0);
    $(id)?.classList.toggle("dim", selected !== null && !isNear);
  }
}

const view = { layOut, draw };
$("transitive").onchange = update;
$("in").onclick = () => zoom(scale * 1.25);
$("out").onclick = () => zoom(scale / 1.25);
$("fit").onclick = () => zoom(fittingScale());
restart();
