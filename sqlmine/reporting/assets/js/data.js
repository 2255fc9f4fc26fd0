// The stored tables, as packing.py wrote them: a line of JSON that describes them, and then a line
// for each column. A column that is not of numbers holds places in its sorted, distinct `values`.
// A column with no line is worked out from the others, as formulas.py decided.
import formulas from "formulas";

async function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return (await new Response(stream).text()).split("\n");
}

const lines = await unpack(document.getElementById("data").textContent);
export const contents = JSON.parse(lines[0]);
export const { labels, codes, runs } = contents;

/** A side of a pattern has a list of item numbers for each element. An absent item n is ~n. */
export const itemsOf = (side) => side.flat().map((item) => (item < 0 ? ~item : item));
export const itemText = (item) => (item < 0 ? `no ${labels[~item]}` : labels[item]);
export const sideText = (side, and = " + ") =>
  side.map((element) => element.map(itemText).join(and)).join(", then ");

const FROM_OTHERS = {
  baseline_count: (row) => row.count / row.adjusted_lift,
  excess_value: (row) => row.value * (1 - 1 / row.adjusted_lift),
  follow_rate: (row) => row.followed / row.occasions,
};

function workedOut({ name, table }) {
  const formula = formulas[name];
  const blankIfUndefined = (value) => (Number.isNaN(value) ? null : value);
  if (!formula) return table.rows.map((row) => blankIfUndefined(FROM_OTHERS[name](row)));
  const [f11, f10, f01, f00] = ["count", "f10", "f01", "f00"].map((f) => table.column(f).cells);
  return f11.map((both, at) => {
    const [x, y] = [both + f10[at], both + f01[at]];
    return blankIfUndefined(formula(both, f10[at], f01[at], f00[at], x, y, x + f01[at] + f00[at]));
  });
}

export const segmentText = (text) => (text ?? "(none)") || "(empty)";

class Column {
  #cells;

  constructor(table, described, isLeading) {
    Object.assign(this, described, { table, isLeading, isNumber: !described.values });
    if (this.type === "flag") this.values = this.values.map((text) => text && text === "true");
    if (isLeading) this.values = this.values.map(segmentText);
  }

  get cells() {
    return (this.#cells ??= this.line ? JSON.parse(lines[this.line]) : workedOut(this));
  }

  value(index) {
    return this.isNumber ? this.cells[index] : this.values[this.cells[index]];
  }
}

class Table {
  constructor({ columns, leading, run, ...described }) {
    Object.assign(this, described);
    this.run = runs[run] ?? { options: {}, notes: [], unit: "basket" }; // It has left the log.
    this.columns = columns.map((each) => new Column(this, each, leading.includes(each.name)));
    this.leading = this.columns.filter((column) => column.isLeading);
    this.sides = this.columns.filter((column) => column.type === "side");
    // A row reads sqlmine's own columns by name, and its sides as `left` and `right`.
    const own = this.columns.filter((column) => !column.isLeading);
    const named = [
      ...own.map((column) => [column.name, column]),
      ["left", this.sides[0]],
      ["right", this.sides[1]],
    ];
    this.rowPrototype = { table: this };
    for (const [name, column] of named) {
      Object.defineProperty(this.rowPrototype, name, {
        get() {
          return column?.value(this.index);
        },
      });
    }
  }

  column(name) {
    return this.columns.find((column) => column.name === name);
  }

  row(index) {
    const row = Object.create(this.rowPrototype);
    row.index = index;
    return row;
  }

  #rows;

  /** Every row, the best first. */
  get rows() {
    return (this.#rows ??= Array.from({ length: this.length }, (_, index) => this.row(index)));
  }
}

export const tables = contents.tables.map((described) => new Table(described));
export const tableOf = (kind, run) =>
  tables.find((table) => table.kind === kind && (!run || table.run === run));

const APPLY_PATTERNS = ["validation", "evaluation", "recommendations", "matches"];

/** The table of patterns that has been replaced since this table was made from it. */
export function minedSince({ kind, run }) {
  const of = (...kinds) => kinds.map((each) => tableOf(each)).filter(Boolean);
  if (kind === "changes") return of("rules").find((rules) => rules.run !== run);
  const patterns = [of("rules", "related"), of("sequences", "itemsets")].find(
    ({ length }) => length,
  );
  if (!APPLY_PATTERNS.includes(kind) || patterns?.some((table) => table.run === run)) return;
  // A holdout is of its own verb's table.
  const own = patterns?.filter((table) => table.run.verb === run.verb);
  return own?.[0] ?? patterns?.find((table) => table.run.started_at > run.started_at);
}

const collator = new Intl.Collator("en", { numeric: true });
const inOrder = (a, b) => a - b || collator.compare(a, b);

/** The values of each `by` column, by its name. Two tables lead with a basket's key instead. */
export const segments = new Map();
for (const table of tables.filter(({ kind }) => kind !== "recommendations" && kind !== "matches")) {
  for (const { name, values } of table.leading) {
    segments.set(name, [...new Set([...(segments.get(name) ?? []), ...values])].sort(inOrder));
  }
}

/** What tells a row from its table's others, and stays the same when the page is written again. */
const namingColumns = ({ columns }) =>
  columns.filter(
    ({ isLeading, type, name }) =>
      isLeading || type === "side" || ["k", "attribute", "status"].includes(name),
  );
const keyPart = (column, value) => (column.type === "side" ? sideText(value) : value);

export const keyOf = ({ table, index }) =>
  JSON.stringify([table.title, ...namingColumns(table).map((c) => keyPart(c, c.value(index)))]);

export function rowOf(key) {
  let title, parts;
  try {
    [title, ...parts] = JSON.parse(key);
  } catch {
    return undefined; // The address was cut short, or mistyped.
  }
  const table = tables.find((each) => each.title === title);
  const tests = (table ? namingColumns(table) : []).map((column, at) => {
    const fits = column.values?.map((value) => keyPart(column, value) === parts[at]);
    return ({ index }) => (fits ? fits[column.cells[index]] : column.cells[index] === parts[at]);
  });
  return table?.rows.find((row) => tests.every((test) => test(row)));
}
