// The tables that are there to be counted and looked up.
import { sideText } from "data";
import { capital, counted, number, percent } from "format";
import { nameOf } from "names";
import { selected } from "query";
import { ITEM, ITEMS, inWords } from "words";

const counts = ({ basket, baskets }, title, noun, lead) => ({
  title,
  noun,
  lead,
  needs: ["label", "count"],
  headings: { label: capital(noun), size: "Size", count: capital(baskets), support: "Support" },
  tally: `The top of this list, and how many ${baskets} have each`,
  sentence: (row) =>
    `${inWords(row.left)}: in ` +
    `${counted(row.count, basket)}${row.support ? `, or ${percent(row.support)} of them` : ""}.`,
});

const bySize = [{ name: "Two or more", test: (row) => row.size > 1 }];

/** An item has a row in each of its segments, so the rows are then no count of items. */
const singles = (title, lead) => (words, table) => ({
  ...counts(words, title, ITEM, lead),
  noun: table.leading.length ? "row" : ITEM,
});

export const items = singles(capital(ITEMS), `Each ${ITEM} that reaches the threshold.`);
export const best_sellers = singles("Best sellers", `Each ${ITEM}, by its sales.`);

export const itemsets = (words) => ({
  ...counts(
    words,
    "Sets",
    "set",
    `The commonest sets of ${ITEMS}. A set can be common just because its ${ITEMS} are.`,
  ),
  subsets: bySize,
});

export const negative_itemsets = (words) =>
  counts(
    words,
    "Negative sets",
    "set",
    `The commonest sets of ${ITEMS} that ${words.baskets} hold or lack.`,
  );

export function sequences(words) {
  const { counting = "cobj" } = words.options;
  const unit =
    counting === "cobj" ? words : { basket: `${counting} count`, baskets: `${counting} counts` };
  return {
    ...counts(
      unit,
      "Sequences",
      "sequence",
      `The commonest sequences. One can be common just because its ${ITEMS} are.`,
    ),
    subsets: [{ name: "Two steps or more", test: (row) => row.left.length > 1 }],
  };
}

export const segments = ({ baskets }) => ({
  title: "Segments",
  noun: "segment",
  lead: "Each segment was mined alone, with its own threshold.",
  headings: { basket_count: capital(baskets), min_count: "Threshold" },
  tally: capital(baskets),
});

export const recommendations = ({ basket, baskets }) => ({
  title: "Offers",
  noun: "offer",
  lead: `What to offer each ${basket}, and why. Best sellers fill up a list where the rules run out.`,
  needs: ["label", "antecedent_label", "confidence"],
  headings: {
    rank: "Rank",
    antecedent_label: "Because it has",
    label: "Offer",
    confidence: "Confidence",
    lift: "Lift",
  },
  subsets: [
    { name: "From a rule", test: (row) => !row.is_best_seller },
    { name: "Best sellers", test: (row) => row.is_best_seller },
  ],
  tally: `The ${ITEMS} that are offered to the most ${baskets}`,
  groupBy: (row) => sideText(row.right),
  sentence: (row) =>
    row.left.length
      ? `Offer ${inWords(row.right)}: ${percent(row.confidence)} of the ${baskets} with ` +
        `${inWords(row.left)} have it.`
      : `Offer ${inWords(row.right)}, a best seller: ${percent(row.confidence)} of all ` +
        `${baskets} have it.`,
});

export const matches = ({ basket, baskets }, table) => ({
  title: "Who matches",
  noun: "match",
  lead: `The ${baskets} that hold each stored pattern.`,
  headings: {
    label: "Has",
    antecedent_label: "Has",
    consequent_label: "Which leads to",
    has_consequent: "Has that too",
  },
  subsets:
    table.column("has_consequent") && new Set(table.column("has_consequent").values).size > 1
      ? [
          { name: "Only the left side", test: (row) => !row.has_consequent },
          { name: "Both sides", test: (row) => row.has_consequent },
        ]
      : [],
  figures: (inSegment) => {
    const rows = selected(table, inSegment); // They are in the order of the baskets.
    const differs = (row, before) =>
      !before || table.leading.some(({ cells }) => cells[row.index] !== cells[before.index]);
    const matched = number(rows.filter((row, at) => differs(row, rows[at - 1])).length);
    const all = rows.length === table.length ? `of the ${number(table.run.basket_count)} ` : "";
    const unit = table.run.unit.endsWith("pair") ? `${basket}-segment pairs` : baskets;
    return [[table.omitted.length ? `${matched}+` : matched, `${all}${unit} match`]];
  },
  tally: `The patterns that match the most ${baskets}`,
  groupBy: nameOf,
  sentence: (row) =>
    `This ${basket} has ${inWords(row.left)}` +
    (row.right ? `, ${row.has_consequent ? "and also" : "but not"} ${inWords(row.right)}.` : "."),
});
