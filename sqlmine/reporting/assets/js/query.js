// The rows that the selection leaves of a table, and their order.
import { codes, labels, segmentText } from "data";
import { isShare } from "format";
import { search } from "search";
import { narrowing } from "selection";
import { d3 } from "ui";

const UNDIRECTED = ["negative_pairs"];
export const isDirected = (table) => table.sides.length === 2 && !UNDIRECTED.includes(table.kind);

/** The items that the selection names, or undefined if it names none. */
export const chosenItems = (selection) =>
  selection.get("product") ? search(selection.get("product")).found : undefined;

function productTest(table, selection) {
  const wanted = new Set(chosenItems(selection));
  const isWanted = (item) => wanted.has(item < 0 ? ~item : item);
  const hasWanted = (element) => element.some(isWanted);
  const side = isDirected(table) ? ["left", "right"].indexOf(selection.get("side")) : -1;
  const [first, second = first] = (side < 0 ? table.sides : [table.sides[side]]).map(
    ({ values, cells }) => ({ cells, holds: values.map((each) => each.some(hasWanted)) }),
  );
  return (index) => first.holds[first.cells[index]] || second.holds[second.cells[index]];
}

/** A test of a row's index for one entry of the selection, unless the table has no such column. */
function testOf(table, selection, key, text) {
  if (key === "product") return text && table.sides.length > 0 && productTest(table, selection);
  const [, kind, name] = key.match(/^(by|min|max)\.(.*)/s) ?? [];
  const column = table.column(name);
  if (kind === "by") return column?.isLeading && ((index) => column.value(index) === text);
  if (column?.type !== "number" || !Number.isFinite(parseFloat(text))) return false;
  // 7 / 100 need not be the same number as 0.07, so a percentage is read with its exponent moved.
  const [digits, exponent = 0] = text.split(/e/i);
  const bound = Number(`${digits}e${exponent - (isShare(name) ? 2 : 0)}`);
  const { cells } = column;
  return (index) =>
    cells[index] !== null && (kind === "min" ? cells[index] >= bound : cells[index] <= bound);
}

/** What the selection chooses by, and a table lacks. */
export function ignoredBy(table, selection) {
  const ignored = narrowing(selection).filter(
    (entry) => entry[0] !== "side" && !testOf(table, selection, ...entry),
  );
  return [...new Set(ignored.map(([key]) => key.replace(/^(by|min|max)\./, "")))];
}

const MOST_REMEMBERED = 60; // One view asks for several selections, of every table.
const remembered = new Map();

/** The rows in the selection, the best first. */
export function selected(table, selection) {
  const entries = narrowing(selection);
  if (!entries.length) return table.rows;
  const key = JSON.stringify([table.title, entries]);
  if (!remembered.has(key)) {
    if (remembered.size === MOST_REMEMBERED) remembered.clear();
    const tests = entries.map((entry) => testOf(table, selection, ...entry)).filter(Boolean);
    const narrow = (rows, test) => rows.filter((row) => test(row.index));
    remembered.set(key, tests.reduce(narrow, table.rows));
  }
  return remembered.get(key);
}

/** The number of rows that the page had no room for, in the segments where the selection may miss any. */
export function omitted(table, selection) {
  const items = chosenItems(selection)?.map((item) => codes[item] ?? labels[item]);
  const isChosen = (value, at) =>
    [null, segmentText(value)].includes(selection.get(`by.${table.leading[at].name}`));
  const holds = (lacking) => !items?.length || !lacking || items.some((i) => lacking.includes(i));
  return d3.sum(table.omitted, ([segment, count, lacking]) =>
    segment.every(isChosen) && holds(lacking) ? count : 0,
  );
}

/** The columns to list: the view's own, and any other measure that the selection names. */
export function columnsOf({ table, columns }, selection) {
  const ranged = [...selection.keys()].map((key) => key.match(/^(?:min|max)\.(.*)/s)?.[1]);
  const named = [...ranged, selection.get("sort")?.replace(/^-/, ""), selection.get("measure")];
  const others = table.columns.filter(({ name, isNumber }) => isNumber && named.includes(name));
  return [...new Set([...columns, ...others])];
}

/** The selection with only the entries whose keys match. */
export const only = (selection, pattern) =>
  new URLSearchParams([...selection].filter(([key]) => pattern.test(key)));

/** `order` is a column, with a minus to descend. Ties keep their order, and blanks come last. */
export function sorted(rows, table, order) {
  const column = table.column(order?.replace(/^-/, ""));
  if (!column) return rows;
  const { cells } = column;
  const sign = order.startsWith("-") ? -1 : 1;
  const isBlank = ({ index }) => column.value(index) === null;
  const filled = rows.filter((row) => !isBlank(row));
  filled.sort((a, b) => sign * (cells[a.index] - cells[b.index]) || 0);
  return filled.concat(rows.filter(isBlank));
}

/**
 * What a view lists. It opens on its first subset that has rows, such as the shortlist. A search or
 * a range opens on them all, so that it misses nothing.
 */
export function listing({ table, subsets = [] }, selection) {
  const rows = selected(table, selection);
  const groups = subsets.map((subset) => ({ ...subset, rows: rows.filter(subset.test) }));
  const all = { name: "All", rows };
  const isSearch = narrowing(selection).some(([key]) => !key.startsWith("by."));
  const group =
    [...groups, all].find(({ name }) => name === selection.get("rows")) ??
    (isSearch ? all : (groups.find((each) => each.rows.length) ?? all));
  const order = selection.get("sort") ?? group.order;
  return { groups: [...groups, all], group, order, rows: sorted(group.rows, table, order) };
}
