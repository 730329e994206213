import Foundation

/// The self-contained HTML page of a picture. Names reach it only as SVG text and as JSON.
enum Page {
  static func html(_ picture: Picture, title: String) throws -> String {
    let data = try JSON.text(picture).replacingOccurrences(of: "<", with: "\\u003c")
    let heading = title.unicodeScalars.map {
      "&<>\"".unicodeScalars.contains($0) ? "&#\($0.value);" : String($0)
    }.joined()
    let layouts = try [false, true].map { try picture.svgForPage(withTests: $0) }
    return """
      <!doctype html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>\(heading)</title>
      <style>
      \(style)
      </style>
      <aside>
        <h1>\(heading)</h1>
        <input id="search" type="search" placeholder="Search modules" aria-label="Search modules">
        <label><input id="transitive" type="checkbox"> Transitive edges</label>
        <label><input id="tests" type="checkbox"> Tests</label>
        <div id="details"></div>
      </aside>
      <main id="canvas"></main>
      <nav><button id="out" aria-label="Zoom out">−</button><button id="in" aria-label="Zoom in">+</button><button id="fit">Fit</button></nav>
      <svg width="0" height="0"><marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="5" markerHeight="5" orient="auto"><path d="M0,0 L8,4 L0,8 z" fill="#57606a"/></marker></svg>
      <template id="without-tests">\(layouts[0])</template>
      <template id="with-tests">\(layouts[1])</template>
      <script id="data" type="application/json">\(data)</script>
      <script>
      \(script)
      </script>
      </html>

      """
  }

  private static let style = """
    body { margin: 0; display: flex; height: 100vh; font: 14px/1.45 system-ui, sans-serif; color: #1f2328; }
    aside { flex: 0 0 280px; padding: 16px; overflow: auto; background: #f6f8fa; border-right: 1px solid #d0d7de; overflow-wrap: anywhere; }
    h1 { font-size: 18px; margin: 0 0 10px; } h2 { font-size: 17px; margin: 16px 0 2px; }
    h3 { font-size: 12px; margin: 14px 0 2px; color: #57606a; text-transform: uppercase; }
    p { margin: 4px 0; } ul { margin: 0; padding: 0; list-style: none; } label { display: block; }
    #search { width: 100%; box-sizing: border-box; padding: 6px; margin-bottom: 6px; font: inherit; }
    li button { border: 0; padding: 0; background: none; font: inherit; color: #0550ae; cursor: pointer; text-align: left; }
    .violations li { color: #cf222e; margin-bottom: 4px; }
    main { flex: 1; overflow: auto; display: flex; } main svg { margin: auto; flex: none; }
    nav { position: fixed; right: 24px; bottom: 24px; } nav button { font: inherit; padding: 4px 12px; }
    .node { cursor: pointer; } .dim { opacity: 0.25; } .edge.dim { opacity: 0.08; }
    .match path, .match ellipse { fill: #fff1a8; } .selected path, .selected ellipse { fill: #b6e3ff; stroke-width: 2; }
    .extra path { fill: none; stroke: #8c959f; } .transitive path { stroke-dasharray: 4 3; }
    .extra:not(.near, .broken, .dim) { opacity: 0.3; } .broken path { stroke: #cf222e; stroke-width: 1.6; }
    .near:not(.broken) path { stroke: #0550ae; stroke-width: 1.6; } .extra.near path, .extra.broken path { marker-end: url(#arrow); }
    """

  private static let script = """
    const $ = (id) => document.getElementById(id);
    const { nodes, edges } = JSON.parse($("data").textContent);
    const canvas = $("canvas");
    const isShown = (index) => $("tests").checked || nodes[index].kind !== "test";
    let selected = null;
    let scale = 1;

    function add(parent, tag, text) {
      const element = parent.appendChild(document.createElement(tag));
      if (text !== undefined) element.textContent = text;
      return element;
    }

    function list(title, items) {
      if (!items.length) return;
      add($("details"), "h3", `${title} (${items.length})`);
      const ul = add($("details"), "ul");
      ul.className = title.toLowerCase().replace(" ", "-");
      for (const item of items) {
        if (typeof item === "string") add(ul, "li", item);
        else add(add(ul, "li"), "button", nodes[item].name).onclick = () => select(item, true);
      }
    }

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
      if (selected !== null && !isShown(selected)) selected = null;
      // Never so small that names cannot be read; "Fit" gives the overview.
      zoom(Math.max(0.7, fittingScale()));
      update();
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

    function update() {
      const query = $("search").value.trim().toLowerCase();
      const all = nodes.map((_, index) => index).filter(isShown);
      const matches = all.filter((index) => nodes[index].name.toLowerCase().includes(query));
      const shown = edges.filter((edge) => isShown(edge.from) && isShown(edge.to));
      const near = shown.filter((edge) => edge.from === selected || edge.to === selected);
      for (const extra of canvas.querySelectorAll(".extra")) extra.remove();
      for (const edge of shown) {
        const id = `e${edge.from}_${edge.to}`, isNear = near.includes(edge);
        const isWanted = !edge.isTransitive || $("transitive").checked || isNear || edge.violations.length;
        if (isWanted && !$(id)) drawExtra(edge);
        $(id)?.classList.toggle("near", isNear);
        $(id)?.classList.toggle("broken", edge.violations.length > 0);
        $(id)?.classList.toggle("dim", selected !== null && !isNear);
      }
      const lit = selected === null ? matches : [selected, ...near.flatMap((edge) => [edge.from, edge.to])];
      for (const index of all) {
        $("n" + index).classList.toggle("dim", !lit.includes(index));
        $("n" + index).classList.toggle("match", query !== "" && matches.includes(index));
        $("n" + index).classList.toggle("selected", index === selected);
      }
      $("details").replaceChildren();
      if (selected === null) {
        if (!matches.length) add($("details"), "p", "No module matches.");
        if (!query) list("Violations", [...new Set(shown.flatMap((edge) => edge.violations))]);
        const groupOf = (index) => nodes[index].layer ?? (nodes[index].kind === "test" ? "Tests" : "Modules");
        for (const group of new Set(matches.map(groupOf))) list(group, matches.filter((index) => groupOf(index) === group));
        return;
      }
      const node = nodes[selected];
      add($("details"), "h2", node.name);
      add($("details"), "p", [node.kind, node.layer && `layer ${node.layer}`, node.package && `package ${node.package}`].filter(Boolean).join(", "));
      if (node.kind !== "dependency") add($("details"), "p", `A change rebuilds ${node.rebuilds} other ${node.rebuilds === 1 ? "module" : "modules"}, counting tests.`);
      list("Violations", near.flatMap((edge) => edge.violations));
      list("Uses", near.filter((edge) => edge.from === selected).map((edge) => edge.to));
      list("Used by", near.filter((edge) => edge.to === selected).map((edge) => edge.from));
      list("Provides", node.provides);
      list("Needs", node.needs);
    }

    function select(index, scroll) {
      selected = index;
      update();
      if (scroll) $("n" + index).scrollIntoView({ block: "center", inline: "center" });
    }

    $("search").oninput = () => {
      select(null);
      canvas.querySelector(".match")?.scrollIntoView({ block: "center", inline: "center" });
    };
    $("search").onkeydown = (event) => { if (event.key === "Enter") $("details").querySelector("button")?.click(); };
    document.onkeydown = (event) => { if (event.key === "Escape") select(null); };
    canvas.onclick = () => select(null);
    $("transitive").onchange = update;
    $("tests").onchange = layOut;
    $("in").onclick = () => zoom(scale * 1.25);
    $("out").onclick = () => zoom(scale / 1.25);
    $("fit").onclick = () => zoom(fittingScale());
    layOut();
    """
}
