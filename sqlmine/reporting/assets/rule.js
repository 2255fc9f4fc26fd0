// The panel beside the rule table: one rule in words, its contingency table and its measures.
function rulePanel(row, measures) {
  const { sides, sentence, cells } = row.detail;
  const [left, right] = sides.map((side) => element("bdi", {}, side));
  return [
    row.segment && element("p", { className: "segment" }, row.segment),
    element("h3", {}, left, element("span", { className: "arrow" }, " → "), right),
    element("p", { className: "sentence" }, sentence),
    cells.length === 4 && contingency(sides, cells),
    element("dl", {}, measures.flatMap(([name, meaning], index) => [
      element("dt", { title: meaning }, name),
      element("dd", {}, row.detail.measures[index].replace("inf", "∞") || "undefined"),
    ])),
  ].filter((part) => part);
}

function contingency([left, right], [f11, f10, f01, f00]) {
  const headings = ["Baskets", `With ${right}`, "The rest", "All"];
  const line = (name, ...counts) => element("tr", {},
    element("th", { scope: "row" }, name),
    [...counts, counts[0] + counts[1]].map((count) => element("td", {}, number(count))));
  return element("table", { className: "contingency" },
    element("thead", {}, element("tr", {}, headings.map((text) => element("th", {}, text)))),
    element("tbody", {},
      line(`With ${left}`, f11, f10), line("The rest", f01, f00), line("All", f11 + f01, f10 + f00)));
}
