// Uses the graph page as a reader would, over the project that `test-page` writes.
(() => {
  const faults = [];
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((element) => element.textContent.trim()).sort();
  const expect = (what, actual, wanted) => {
    if (JSON.stringify(actual) !== JSON.stringify(wanted)) faults.push(`${what}: ${JSON.stringify(actual)}`);
  };
  const click = (element) => element.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  const node = (name) => all("#canvas .node").find((element) => element.textContent.trim() === name);
  const search = (text) => {
    document.getElementById("search").value = text;
    document.getElementById("search").dispatchEvent(new Event("input"));
  };
  const isRed = (edge) => getComputedStyle(edge.querySelector("path")).stroke === "rgb(207, 34, 46)";

  const hostile = '<\/script><img src=x onerror="document.title=1">&amp;\\N';

  function useDiagram() {
    expect("modules at first", texts("#canvas .node"), ["App", "Home", "Models", "Search"]);
    expect("edges at first", all("#canvas .edge").length, 3);
    expect("red edges", all("#canvas .edge").filter(isRed).length, 1);
    expect("layers", texts("#canvas .cluster"), [hostile, "features"]);
    expect("elements made from a name", all("img").length, 0);

    document.getElementById("transitive").click();
    expect("with transitive edges", all("#canvas .edge").length, 5);
    document.getElementById("transitive").click();
    document.getElementById("tests").click();
    expect("with tests", texts("#canvas .node"), ["App", "Home", "HomeTests", "Models", "Search"]);
    document.getElementById("tests").click();

    search("sea");
    expect("search", texts("#canvas .match"), ["Search"]);
    search("");

    click(node("Home"));
    expect("uses", texts("#details .uses li"), ["Models", "Search"]);
    expect("used by", texts("#details .used-by li"), ["App"]);
    expect("needs", texts("#details .needs li"), ["Ledger"]);
    expect("violations", all("#details .violations li").length, 1);
    click(all("#details .used-by button")[0]);
    expect("provides", texts("#details .provides li"), ["Ledger"]);
    click(node("Models"));
    expect("rebuilds", texts("#details p").filter((text) => text.startsWith("A change")), ["A change rebuilds 4 other modules, counting tests."]);

    const width = () => document.querySelector("#canvas svg").getBoundingClientRect().width;
    const before = width();
    document.getElementById("in").click();
    expect("zoom", width() > before, true);
    return "The diagram works.";
  }

  function useLayers() {
    const layer = (name) => all("#canvas .toggle").find((element) => element.firstChild.textContent === name);
    expect("layers", all("#canvas .toggle b").map((name) => name.textContent), ["extras", "apps", "features", hostile]);
    expect("elements made from a name", all("img").length, 0);
    expect("modules at first", texts("#canvas .node"), []);
    expect("size of a layer", layer("extras").lastChild.textContent, "100 modules, 100 files");
    expect("counts", texts("#canvas .count"), ["1", "1", "1 of 1", "100", "2"]);

    click(layer("features"));
    expect("an open layer", texts("#canvas .node"), ["Home", "Search"]);
    click(node("Home"));
    expect("what it uses, in closed layers too", texts("#canvas .used"), ["Models", "Search"]);
    expect("what uses it", texts("#details .used-by li"), ["App"]);
    click(document.getElementById("canvas"));
    click(layer("features"));
    expect("closed again", texts("#canvas .node"), []);

    click(all("#canvas .count.broken")[0]);
    expect("behind a number", texts("#details .dependencies li"), ["Home → Search"]);
    expect("violations", all("#details .violations li").length, 1);
    search("extra99");
    expect("search", texts("#canvas .match"), ["Extra99"]);
    document.getElementById("tests").click();
    expect("with tests", Boolean(layer("tests")), true);
    return "The layers work.";
  }

  const success = document.querySelector("main.layers") ? useLayers() : useDiagram();
  const verdict = document.body.appendChild(document.createElement("output"));
  verdict.id = "verdict";
  verdict.textContent = faults.join("\n") || success;
})();
