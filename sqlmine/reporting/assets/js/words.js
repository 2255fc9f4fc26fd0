// A run's things, in the user's own column names.
import { runs, segments, sideText } from "data";
import { plural } from "format";

const KEY = /^([a-z ]{3,}?)( ?(id|no|num|number|key|ref|code))?$/;

/** "order" for the key order_id, and "invoice" for InvoiceNo. */
function nounOf(columns, fallback) {
  const spaced =
    columns?.length === 1
      ? columns[0].replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_-]/g, " ")
      : "";
  const [, noun, , suffix] = spaced.toLowerCase().match(KEY) ?? [];
  return noun && !/s$/.test(noun) && (suffix || noun.length > 4) ? noun : fallback;
}

export function wordsOf(run) {
  // Verbs such as validate take their columns from the run that they read.
  const key = run.unit.startsWith("object") ? "object" : "basket";
  const source = run.options.rules && Object.values(runs).find((each) => each.options[key]);
  const options = { ...source?.options, ...run.options };
  const isTable = options.shape === "attributes" || (options.kinds && !options.basket);
  const basket = nounOf(options[key], isTable ? "row" : key);
  // The notes on a holdout follow those on what was mined.
  const [mined] = run.notes.join("\n").split("\nValidated on");
  const [unsized, inSome] = mined.match(/not allow for basket size( in [^\n]* segments)?/) ?? [];
  const bySize = !isTable && (!unsized || inSome);
  const alike = [...(bySize ? ["size"] : []), ...(options.within ?? [])].join(" and ");
  const baskets = plural(basket);
  const aside = inSome ? ` (but of any size${inSome})` : "";
  const all = options.by?.length ? "all the segment's" : "all";
  const which = isTable ? "comparable" : all;
  const because = unsized ? ", as their sizes vary little" : "";
  return {
    options,
    isTable,
    basket,
    baskets,
    comparable: `comparable ${baskets}`,
    alike: alike ? `${baskets} of the same ${alike}${aside}` : `${which} ${baskets}${because}`,
  };
}

const itemColumns = Object.values(runs).flatMap(({ options }) =>
  [options.label, options.item].flat(),
);
const [itemColumn = "", ...otherItemColumns] = new Set(itemColumns.filter(Boolean));
const isNoun =
  !otherItemColumns.length &&
  !/name|desc|label|code|title|value|[a-z][A-Z](?!d$|D$)/.test(itemColumn);

/** What an item is called, such as "product"; and the columns that name one, if they say more. */
export const ITEM = isNoun ? nounOf([itemColumn], "item") : "item";
export const ITEMS = plural(ITEM);
export const searched =
  ITEM === "item" && itemColumn && itemColumn.toLowerCase() !== ITEM
    ? [itemColumn, ...otherItemColumns]
    : [];

export const inWords = (side) => sideText(side, " and ");

/** Which segment or basket a row is of, such as "store: North". */
export const whereOf = ({ table, index }) =>
  table.leading.map((column) => `${column.name}: ${column.value(index)}`).join(", ");

export const segmentNames = (table) =>
  table.leading.map(({ name }) => name).filter((name) => segments.has(name));
