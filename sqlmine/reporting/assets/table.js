const PAGE = 12;
const collator = new Intl.Collator("en", { numeric: true });
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// A searchable, sortable table over tabs of rows, as parts.py describes them.
class TableBrowser {
  constructor(holder) {
    this.tabs = embedded(holder);
    const rows = this.tabs.flatMap((tab) => tab.rows);
    for (const row of rows) {
      row.text = folded(row.cells.filter((_, index) => row.keys[index] === null).join("\n"));
    }
    const segments = [...new Set(rows.map((row) => row.segment))].sort(collator.compare);
    // Where there are more, as with a basket's key, searching is easier than picking.
    const hidden = !segments[0] || segments.length > 100;
    const oninput = () => this.turnTo(0);
    this.search = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search", oninput });
    this.segment = element("select", { ariaLabel: "Segment", hidden, oninput },
      new Option("All segments", ""), segments.map((segment) => new Option(segment, segment)));
    this.buttons = this.tabs.map((tab) => element("button", { onclick: () => this.open(tab) },
      `${tab.title} `, element("span", {}, number(tab.total))));
    this.table = element("table", { className: "rows" });
    this.footer = element("footer");
    this.panel = element("aside", { hidden: !this.tabs[0].measures, ariaLive: "polite" });
    holder.append(
      element("div", { className: "controls" },
        this.tabs.length > 1 && element("div", { className: "tabs" }, this.buttons),
        this.search, this.segment),
      element("div", { className: "listing" }, element("div", {}, this.table), this.footer),
      this.panel);
    this.open(this.tabs[0]);
  }

  open(tab) {
    Object.assign(this, { tab, sorted: null });
    this.buttons.forEach((button, index) => (button.ariaPressed = this.tabs[index] === tab));
    this.turnTo(0);
  }

  // Bring the rule that a chart names into view.
  reveal(id) {
    for (const tab of this.tabs) {
      const index = tab.rows.findIndex((row) => row.detail.id === id);
      if (index < 0) continue;
      this.search.value = this.segment.value = "";
      this.open(tab);
      this.turnTo(Math.floor(index / PAGE));
      this.choose(tab.rows[index]);
      this.table.closest("section").scrollIntoView();
      return;
    }
  }

  sortBy(index) {
    const { name, numeric } = this.tab.columns[index];
    const again = this.sorted?.index === index;
    this.sorted = { index, descends: again ? !this.sorted.descends : numeric && name !== "rank" };
    this.turnTo(0);
    this.table.querySelectorAll("th button")[index].focus();
  }

  matching() {
    const words = folded(this.search.value).split(/\s+/);
    const segment = this.segment.value;
    const rows = this.tab.rows.filter((row) =>
      (!segment || row.segment === segment) && words.every((word) => row.text.includes(word)));
    if (!this.sorted) return rows;
    const { index, descends } = this.sorted;
    const compare = this.tab.columns[index].numeric
      ? (a, b) => a.keys[index] - b.keys[index]
      : (a, b) => collator.compare(a.cells[index], b.cells[index]);
    const isBlank = (row) => row.cells[index] === "";
    return rows.sort((a, b) => isBlank(a) - isBlank(b) || (descends ? -1 : 1) * compare(a, b));
  }

  turnTo(page) {
    const rows = this.matching();
    const first = page * PAGE;
    this.visible = rows.slice(first, first + PAGE);
    this.table.replaceChildren(
      element("thead", {}, element("tr", {}, this.tab.columns.map((c, i) => this.heading(c, i)))),
      element("tbody", {}, this.visible.map((row) => this.line(row))));
    const step = (label, to) => element("button",
      { disabled: to < 0 || to * PAGE >= rows.length, onclick: () => this.turnTo(to) }, label);
    const range = `${number(first + 1)}–${number(first + this.visible.length)} of ${number(rows.length)}.`;
    this.footer.replaceChildren(
      element("p", {}, rows.length ? range : "Nothing matches.", " ", this.tab.extent),
      ...(rows.length > PAGE ? [step("Previous", page - 1), step("Next", page + 1)] : []));
    if (this.tab.measures) this.choose(this.visible[0]);
  }

  heading(column, index) {
    const direction = this.sorted?.descends ? "descending" : "ascending";
    return element("th",
      { className: column.numeric ? "number" : "", ariaSort: this.sorted?.index === index ? direction : null },
      element("button", { title: column.help, onclick: () => this.sortBy(index) }, column.heading));
  }

  line(row) {
    const cells = this.tab.columns.map((column, index) => {
      const cell = element("td", { className: column.numeric ? "number" : "" }, row.cells[index]);
      if (column.name === "confidence") {
        cell.prepend(element("i", { className: "bar", style: `--share: ${row.keys[index]}` }));
      }
      return cell;
    });
    const onclick = () => this.choose(row);
    const onkeydown = (event) => event.key === "Enter" && onclick();
    return element("tr", row.detail ? { tabIndex: 0, onclick, onkeydown } : {}, cells);
  }

  choose(row) {
    [...this.table.tBodies[0].rows].forEach((line, index) =>
      line.classList.toggle("chosen", this.visible[index] === row));
    this.panel.replaceChildren(...(row ? rulePanel(row, this.tab.measures) : []));
  }
}
