// Whether the rules, and their offers, hold in baskets that were not mined.
import { Bars } from "charts/bars";
import { capital, counted, number, percent } from "format";
import { selected } from "query";
import { html } from "ui";
import { ITEM, ITEMS, inWords } from "words";

const VERDICTS = {
  holds: "It stands out from chance again.",
  unsure: "It would pass alone, but among so many rules it may be luck.",
  padded: "An item on its left adds nothing.",
  chance: "Luck alone could give this result.",
  unseen: "One of its sides was never seen again.",
};

export function validation({ basket, baskets }, table) {
  // Companions have a rank too, but no shortlist.
  const hasShortlist = table.run.notes.some((note) => note.includes("on the shortlist"));
  const shortlist = hasShortlist ? [{ name: "Shortlist", test: (row) => row.rank }] : [];
  return {
    title: "Do they hold?",
    lead:
      `Each rule, counted again in ${baskets} that it was not mined from. Rules are chosen ` +
      `for looking good, so most look a little worse elsewhere.`,
    noun: "rule",
    headings: {
      rank: "Rank",
      antecedent_label: `${capital(baskets)} with`,
      consequent_label: "Also have",
      verdict: "Verdict",
      adjusted_lift: "Adjusted lift",
      mined_adjusted_lift: "Adjusted lift as mined",
      confidence: "Confidence",
      mined_confidence: "Confidence as mined",
      count: `${capital(baskets)} with both`,
    },
    subsets: [
      ...shortlist,
      ...Object.keys(VERDICTS).map((verdict) => ({
        name: capital(verdict),
        test: (row) => row.verdict === verdict,
      })),
    ],
    figures: (selection) => [
      [number(selected(table, selection).filter((row) => row.holds).length), "hold"],
    ],
    sentence: (row) =>
      (row.confidence === null
        ? `No other ${basket} has ${inWords(row.left)}.`
        : `Of ${counted(row.antecedent_count, `other ${basket}`)} with ${inWords(row.left)}, ` +
          `${percent(row.confidence)} also have ` +
          `${inWords(row.right)}, against ${percent(row.mined_confidence)} as mined.`) +
      ` ${capital(row.verdict)}: ${VERDICTS[row.verdict].toLowerCase()}`,
    compare: (row) => ({
      found: [`Other ${baskets}`, row.confidence],
      against: ["As mined", row.mined_confidence],
      format: percent,
    }),
    Above: Verdicts,
  };
}

function Verdicts({ view, listed, selection }) {
  const tally = (rows) =>
    Object.entries(VERDICTS)
      .map(([verdict, meaning]) => ({
        name: `${capital(verdict)}: ${meaning.toLowerCase()}`,
        count: rows.filter((row) => row.verdict === verdict).length,
      }))
      .filter(({ count }) => count);
  const chart = (which, rows) => html`
    <${Bars} title=${`Out of ${counted(rows.length, "rule")} ${which}`} bars=${tally(rows)}
      among=${[{ count: rows.length }]} />`;
  const rows = selected(view.table, selection);
  return (
    rows.length > 0 &&
    html`
    <section class="halves">
      ${chart("on the shortlist", listed.groups.find(({ name }) => name === "Shortlist")?.rows ?? [])}
      ${chart("in all", rows)}
    </section>`
  );
}

export const evaluation = ({ basket, baskets }) => ({
  title: "Do offers work?",
  lead:
    `One ${ITEM} was hidden in each of the other ${baskets}. How often do the rules' offers ` +
    `find it, and how often would best sellers?`,
  noun: "score",
  headings: {
    k: "Offers",
    hit_rate: "Found by the rules",
    best_seller_hit_rate: "Found by best sellers",
    served: "Served by rules alone",
    basket_count: capital(baskets),
  },
  figures: () => [],
  name: (row) => counted(row.k, "offer"),
  sentence: (row) =>
    `With ${counted(row.k, "offer")}, the rules find the hidden ${ITEM} in ` +
    `${percent(row.hit_rate)} of ` +
    `${counted(row.basket_count, basket)}, and best sellers in ${percent(row.best_seller_hit_rate)}.`,
  compare: (row) => ({
    found: ["The rules", row.hit_rate],
    against: ["Best sellers", row.best_seller_hit_rate],
    format: percent,
  }),
  whyEmpty: `None of the other ${baskets} has two ${ITEMS}, so there was none to hide.`,
});
