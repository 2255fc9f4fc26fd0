// The listed rows as a CSV file that is safe to open in a spreadsheet.
import { codes, itemsOf, labels, sideText } from "data";

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. */
const inert = (text) => text.replace(/^(\s*[-=+@－＝＋＠]|[\t\r])/, "'$1");

/** A column's headings in the file, each with the function that gives a value's cell. */
function fields(column) {
  if (column.isNumber) return [[column.name, (value) => (Number.isFinite(value) ? value : "")]];
  if (column.type !== "side") return [[column.name, (value) => inert(String(value ?? ""))]];
  const label = [column.name, (side) => inert(sideText(side))];
  const coded = (side) => JSON.stringify(itemsOf(side).map((item) => codes[item] ?? labels[item]));
  return Object.keys(codes).length
    ? [label, [column.name.replace("label", "items"), coded]]
    : [label];
}

export function download({ table, note }, rows) {
  const cells = [...new Set([...table.leading, ...table.columns])].flatMap((column) =>
    fields(column).map(([name, cell]) => ({ name, of: (row) => cell(column.value(row.index)) })),
  );
  if (note) cells.push({ name: table.column("note") ? "sqlmine_note" : "note", of: note });
  const body = rows.map((row) => cells.map(({ of }) => of(row)));
  // Some spreadsheets split a line at a semicolon or tab, unless the cell is quoted.
  const quoted = (cell) =>
    typeof cell === "string" && cell ? `"${cell.replaceAll('"', '""')}"` : cell;
  const lines = [cells.map(({ name }) => inert(name)), ...body].map(
    (line) => `${line.map(quoted).join(",")}\r\n`,
  );
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  link.download = `${table.title}.csv`;
  link.click();
}
