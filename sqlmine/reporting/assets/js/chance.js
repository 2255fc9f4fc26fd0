// Whether a row stands out from chance. Only those that do are put forward as findings.
import { d3 } from "ui";
import { whereOf, wordsOf } from "words";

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
  return (row, p) => p <= bounds[row.size] && (shortlisted?.has(whereOf(row)) ?? true);
}

function passes(row, p) {
  if (!tests.has(row.table)) tests.set(row.table, testOf(row.table));
  return tests.get(row.table)(row, p ?? 1);
}

/** The run's own verdict, where it stored one. */
export const isClear = (row) =>
  row.is_significant ?? (Boolean(row.rank) || passes(row, pValue(row)));

/**
 * A basket with no customer is tested as a customer of its own. Says so, where the known customers
 * are too few to pass without those: c of them give a z of at most the root of c.
 */
export function caveat(row) {
  if (row.table.kind !== "rules") return "";
  const known = row.customer_count;
  const leastP = Math.exp(-known / 2) / Math.sqrt(2 * Math.PI) / (Math.sqrt(known) + 1);
  if (!(pValue(row) < leastP) || passes(row, leastP)) return "";
  const { baskets } = wordsOf(row.table.run);
  return `Holds only if its ${baskets} with no customer are from different people.`;
}

/** Whether a rule's confidence is over three standard errors above that of every shorter rule. */
function improves({ improvement, confidence, count }) {
  const general = Math.min(confidence - improvement, 1);
  return improvement > 3 * Math.sqrt((general * (1 - general) * confidence) / count);
}

/** How far to trust a row that was tested. The shortlist needs no words, unless it has a caveat. */
export function standing(row) {
  if (pValue(row) === null) return "";
  if (!isClear(row)) return "May be chance.";
  if (row.rank && row.table.kind !== "related") return caveat(row);
  if (!(row.size > row.table.sides.length)) return caveat(row) || "Beyond chance.";
  const isPadded = row.left.flat().length > 1 && row.improvement !== undefined && !improves(row);
  const doubt = isPadded ? "A shorter rule does as well." : "May rest on only some of its items.";
  return `${doubt} ${caveat(row)}`.trim();
}
