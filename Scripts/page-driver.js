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

  expect("modules at first", texts("#canvas .node"), ["App", "Home", "Models", "Search"]);
  expect("edges at first", all("#canvas .edge").length, 3);
  expect("red edges", all("#canvas .edge").filter(isRed).length, 1);
  expect("layers", texts("#canvas .cluster"), ['<\/script><img src=x onerror="document.title=1">&amp;\\N', "features"]);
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

  const verdict = document.body.appendChild(document.createElement("output"));
  verdict.id = "verdict";
  verdict.textContent = faults.join("\n") || "The page works.";
})();
