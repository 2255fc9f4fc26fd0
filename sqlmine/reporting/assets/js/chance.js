// Whether a row stands out from chance. Only those that do are put forward as findings.
import { d3 } from "ui";

const LEVEL = 0.05;
const bounds = new Map(); // By table: the greatest p-value that passes, for each size of pattern.

/** The level is shared among all the patterns of a size that the items and segments could form. */
function boundsOf(table) {
  const items = table.run.item_count ?? 1e6;
  const segments = table.leading.reduce((product, column) => product * column.values.length, 1);
  if (table.column("rank")?.cells[0] === null) return []; // Its shortlist is empty.
  let sets = 1;
  return d3.range(Math.min(items, 40) + 1).map((size) => {
    if (size) sets *= (items - size + 1) / size;
    return LEVEL / (segments * sets * Math.max(2 ** size - 2, 1));
  });
}

export function isClear(row) {
  const { table } = row;
  if (table.kind === "related") return row.is_significant;
  if (row.rank) return true;
  if (!bounds.has(table)) bounds.set(table, boundsOf(table));
  const p = row.max_p_value ?? row.baseline_p_value ?? 1;
  return p <= bounds.get(table)[row.size];
}

/** Whether a rule's confidence is over three standard errors above that of every shorter rule. */
function improves({ improvement, confidence, count }) {
  const general = Math.min(confidence - improvement, 1);
  return improvement > 3 * Math.sqrt((general * (1 - general) * confidence) / count);
}

/** How far to trust a row, in a few words. */
export function standing(row) {
  if (row.rank && row.table.kind !== "related") return "On the shortlist.";
  if ((row.baseline_p_value ?? null) === null) return ""; // It was not tested.
  if (!isClear(row)) return "May be chance.";
  if (!(row.size > 2)) return "Beyond chance.";
  const isPadded = row.left.flat().length > 1 && row.improvement !== undefined && !improves(row);
  return isPadded ? "A shorter rule does as well." : "May rest on only some of its items.";
}
