// Whether a row stands out from chance. Only those that do are put forward as findings.
import { d3 } from "ui";
import { whereOf } from "words";

const LEVEL = 0.05;
const LARGEST = 40; // No pattern of more items could pass.
const tests = new Map(); // By table.

const pValue = (row) => row.unexpected_p_value ?? row.max_p_value ?? row.baseline_p_value ?? null;

/** The level is shared among all the patterns of a size that the items and segments could form. */
function testOf(table) {
  const items = table.run.item_count ?? 1e6;
  const segments = table.leading.reduce((product, column) => product * column.values.length, 1);
  let sets = 1;
  const bounds = d3.range(Math.min(items, LARGEST) + 1).map((size) => {
    if (size) sets *= (items - size + 1) / size;
    return LEVEL / (segments * sets * Math.max(2 ** size - 2, 1));
  });
  // Where the run's own, stricter tests shortlisted nothing, nothing passes.
  const shortlisted =
    table.column("rank") && new Set(table.rows.filter((row) => row.rank).map(whereOf));
  return (row) =>
    (pValue(row) ?? 1) <= bounds[row.size] && (shortlisted?.has(whereOf(row)) ?? true);
}

export function isClear(row) {
  const { table } = row;
  if (table.kind === "related") return row.is_significant;
  if (!tests.has(table)) tests.set(table, testOf(table));
  return Boolean(row.rank) || tests.get(table)(row);
}

/** Whether a rule's confidence is over three standard errors above that of every shorter rule. */
function improves({ improvement, confidence, count }) {
  const general = Math.min(confidence - improvement, 1);
  return improvement > 3 * Math.sqrt((general * (1 - general) * confidence) / count);
}

/** How far to trust a row that was tested, and is not on the shortlist. */
export function standing(row) {
  if ((row.rank && row.table.kind !== "related") || pValue(row) === null) return "";
  if (!isClear(row)) return "May be chance.";
  if (!(row.size > row.table.sides.length)) return "Beyond chance.";
  const isPadded = row.left.flat().length > 1 && row.improvement !== undefined && !improves(row);
  return isPadded ? "A shorter rule does as well." : "May rest on only some of its items.";
}
