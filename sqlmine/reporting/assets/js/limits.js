// Why there are no rows: the limits of the run, or of the selection.
import { segments, tableOf } from "data";
import { counted, heading, isShare, number, plural } from "format";
import { only, selected } from "query";
import { d3 } from "ui";
import { ITEMS, segmentNames, wordsOf } from "words";

const EXPLAINS_EMPTY =
  /empty|^There are no |^No (pair|itemset) |nothing to offer|has no row|matched 0|has rules|for 0 item/;
const PICK_SETS = `min_size max_size include exclude max_item_support across min_support_ratio
  antecedent_in consequent_in`.split(/\s+/);
const PICK_ROWS = ["min_lift", "significance", "keep", "having", "max_gap", "min_gap", "max_span"];
const list = new Intl.ListFormat("en-GB");

const given = ({ options }, names) => names.filter((name) => (options[name] ?? "all") !== "all");

/** An entry of the selection, such as "Confidence ≥ 80%". */
export function rangeText(key, value) {
  const name = key.slice("min.".length);
  return `${heading(name)} ${key.startsWith("min") ? "≥" : "≤"} ${value}${isShare(name) ? "%" : ""}`;
}

/** The chosen segments' sizes and thresholds. */
export function chosenSegments({ run }, selection) {
  const sizes = tableOf("segments", run);
  return sizes && selected(sizes, only(selection, /^by\./));
}

/** The threshold, or the range of the chosen segments' thresholds, and its unit. */
export function thresholdOf(table, selection) {
  const { min_count, options } = table.run;
  const [low, high] = segmentNames(table).length
    ? d3.extent(chosenSegments(table, selection) ?? [], (row) => row.min_count)
    : [min_count, min_count];
  const { counting = "cobj" } = options;
  const unit = counting === "cobj" ? wordsOf(table.run).baskets : `${counting} counts`;
  return low > 1 && [low < high ? `${number(low)}–${number(high)}` : number(low), unit];
}

/** What a pattern needed to be in the table, such as "a threshold of 10 orders and ...". */
export function limitsOf(table, selection) {
  const { run, kind } = table;
  const threshold = thresholdOf(table, selection);
  const names = [...(kind.endsWith("rules") ? ["min_confidence"] : []), ...PICK_SETS, ...PICK_ROWS];
  const options = given(run, names).map((name) => `\`${name}\` ${run.options[name]}`);
  return list.format([...(threshold ? [`a threshold of ${threshold.join(" ")}`] : []), ...options]);
}

export function whyEmpty({ table, noun, whyEmpty }) {
  const filter = table.run.options?.where ? " that meet `where`" : "";
  if (table.run.rows_read === 0) return `The source has no rows${filter}.`;
  const reasons = table.run.notes.filter((note) => EXPLAINS_EMPTY.test(note));
  return (
    reasons.join(" ") ||
    whyEmpty ||
    `The run found no ${plural(noun)}. ${table.run.notes.join(" ")}`
  );
}

/** Why the chosen segment has no rows in a table that has some, or nothing if none is chosen. */
export function whySegmentIsEmpty({ table, noun, words }, selection) {
  const names = segmentNames(table).filter((name) => selection.has(`by.${name}`));
  if (!names.length) return "";
  const valueOf = (name) => selection.get(`by.${name}`);
  const where = list.format(names.map((name) => `${name} “${valueOf(name)}”`));
  const chosen = chosenSegments(table, selection);
  if (chosen?.length === 0 || names.some((name) => !segments.get(name).includes(valueOf(name))))
    return `There is no ${where} in these results.`;
  const none = `There are no ${plural(noun)} for ${where}`;
  if (!chosen || !/rules|sets|items|sequences|pairs/.test(table.kind)) return `${none}.`;
  const baskets = counted(
    d3.sum(chosen, (row) => row.basket_count),
    words.basket,
  );
  const sets = table.kind === "rules" && tableOf("itemsets", table.run);
  const threshold = thresholdOf(table, selection);
  const hasNoPair =
    sets &&
    !sets.omitted.length &&
    !given(table.run, PICK_SETS).length &&
    !selected(sets, selection).some((row) => row.size > 1);
  return hasNoPair && threshold
    ? `${none}: no two ${ITEMS} share ${threshold[0]} of its ${baskets}, which is the threshold.`
    : `${none}: none in its ${baskets} is within the run's limits: ${limitsOf(table, selection)}.`;
}
