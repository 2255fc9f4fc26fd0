// Rules, and the other tables of two sides in one basket: companions, substitutes, negative rules.
import { caveat, isClear, standing } from "chance";
import { Rates } from "charts/bars";
import { Group, linkedGroups } from "charts/links";
import { Scatter } from "charts/scatter";
import { itemsOf, tableOf } from "data";
import { about, capital, counted, percent, times } from "format";
import { Note, RowButton, Where, nameOf } from "names";
import { selected } from "query";
import { Incomplete } from "table";
import { html } from "ui";
import { ITEM, ITEMS, inWords, segmentNames, whereOf } from "words";

const CARDS = 3;
const STRONG_LIFT = 1.5; // What a link needs, if it is not on the shortlist.

/** What a rule is measured against: its baseline or, in a table without one, all the baskets. */
function yardstick({ baskets, comparable, alike }, table) {
  if (table.column("adjusted_lift")) {
    const lead =
      `Adjusted lift is how many times more often the two sides meet than chance ` +
      `would give, among ${alike}: 1 is chance.`;
    return { measure: "adjusted_lift", name: "Adjusted lift", others: comparable, lead };
  }
  const lead =
    "Lift is how many times more often the two sides meet than if they were independent.";
  return {
    measure: "lift",
    name: "Lift",
    others: `all ${table.leading.length ? "the segment's " : ""}${baskets}`,
    lead,
  };
}

function ruleWording(words, table) {
  const { measure, others } = yardstick(words, table);
  const expected = (row) => row.confidence / row[measure];
  return {
    noun: "rule",
    note: table.column("baseline_p_value") && standing,
    needs: ["antecedent_label", "consequent_label", "count", "support", "confidence", "lift"],
    headings: {
      rank: "Rank",
      antecedent_label: `${capital(words.baskets)} with`,
      consequent_label: "Also have",
      adjusted_lift: "Adjusted lift",
      confidence: "Confidence",
      count: `${capital(words.baskets)} with both`,
      support: "Support",
      lift: "Lift",
    },
    sentence: (row) =>
      `Of the ${counted(Math.round(row.count / row.confidence), words.basket)} with ` +
      `${inWords(row.left)}, ` +
      `${percent(row.confidence)} also have ${inWords(row.right)}, against ` +
      `${percent(expected(row))} of ${others}.`,
    compare: (row) => ({
      found: [`These ${words.baskets}`, row.confidence],
      against: [capital(others), expected(row)],
      format: percent,
    }),
  };
}

export function rules(words, table) {
  const hasShortlist = Boolean(table.column("rank"));
  return {
    ...ruleWording(words, table),
    title: "Rules",
    lead: yardstick(words, table).lead,
    subsets: hasShortlist ? [{ name: "Shortlist", test: (row) => row.rank }] : [],
    noFindings: hasShortlist && "No rule stands out from chance, so the shortlist is empty.",
    Above: Findings,
    Picture: () => null,
    Below: EveryRule,
  };
}

/** Those of the rules that have no item in common with an earlier one of them. */
function unlike(rules) {
  const seen = new Set();
  return rules.filter(({ left, right }) => {
    const items = itemsOf([...left, ...right]);
    if (items.some((item) => seen.has(item))) return false;
    items.forEach((item) => seen.add(item));
    return true;
  });
}

/** Says so, if a rule of the shortlist was tried on other baskets, and did not pass even alone. */
function setback(row, { baskets }) {
  const tried = tableOf("validation");
  const isSame = (other) =>
    other.rank === row.rank && whereOf(other) === whereOf(row) && nameOf(other) === nameOf(row);
  const found = tried?.run.started_at >= row.table.run.started_at && tried.rows.find(isSame);
  const hasFailed = found && !found.holds && found.verdict !== "unsure";
  return hasFailed ? `Not confirmed in other ${baskets}: see Do they hold?` : "";
}

function Findings({ view, selection, isOfProduct }) {
  if (isOfProduct) return null; // The product's own view has them.
  const rows = selected(view.table, selection);
  const { measure, name } = yardstick(view.words, view.table);
  const cards = unlike(rows.filter((row) => row.rank)).slice(0, CARDS);
  // Two attributes can be linked by construction, which only the shortlist allows for.
  const isStrong = (row) =>
    !view.words.isTable && row[measure] >= STRONG_LIFT && isClear(row) && !caveat(row);
  const groups = linkedGroups(rows.filter((row) => row.size === 2 && (row.rank || isStrong(row))));
  const unchosen = segmentNames(view.table).filter((column) => !selection.has(`by.${column}`));
  return html`
    <div class="cards">
      ${cards.map(
        (row) => html`
        <article>
          <${Where} row=${row} />
          <h3><${RowButton} row=${row} /></h3>
          <p class="lift"><b>${times(row[measure])}</b> ${name.toLowerCase()}</p>
          <p>${view.sentence(row)}</p>
          <${Note} text=${view.note?.(row)} />
          <${Note} text=${setback(row, view.words)} />
          <${Rates} ...${view.compare(row)} />
        </article>`,
      )}
    </div>
    ${
      groups.length > 0 &&
      html`
      <section id="links">
        <h2>What goes together</h2>
        <p class="lead">
          The best of the links that stand out from chance.
          ${" "}An arrow runs to what tends to come with each ${ITEM}, and a thicker one holds
            more often. Choose either.
          ${
            unchosen.length > 0 &&
            ` Each link is from the ${unchosen.join(" and ")} where it ranks best.`
          }
        </p>
        <div class="groups">${groups.map((group) => html`<${Group} ...${group} />`)}</div>
      </section>`
    }`;
}

function EveryRule({ view, selection }) {
  const rows = selected(view.table, selection);
  const { measure, name } = yardstick(view.words, view.table);
  return (
    rows.length > 0 &&
    html`
    <section>
      <h2>How strong, and how common</h2>
      <p class="lead">A dot for each of the ${counted(rows.length, "rule")} in this selection. The
        large ones are on the shortlist. Choose any.</p>
      <${Incomplete} table=${view.table} selection=${selection} />
      <${Scatter} rules=${rows} measure=${measure} yTitle=${name} xTitle=${view.headings.count}
        note=${view.note} />
    </section>`
  );
}

export function related(words, table) {
  const wording = ruleWording(words, table);
  const { antecedent_label, consequent_label, rank, support, ...measures } = wording.headings;
  return {
    ...wording,
    title: "Bought with",
    lead: `The best companions of every ${ITEM}. ${yardstick(words, table).lead}`,
    noun: "companion",
    needs: ["label", "related_label", "count", "confidence", "adjusted_lift"],
    headings: { label: antecedent_label, related_label: consequent_label, rank, ...measures },
    subsets: [{ name: "Beyond chance", test: isClear }],
    noFindings: "No companion stands out from chance.",
  };
}

export function negative_pairs({ basket, baskets, alike }, table) {
  const expected = table.column("baseline_count") ? "baseline_count" : "expected_count";
  const isTested = Boolean(table.column("is_significant"));
  return {
    title: "Substitutes",
    lead:
      `Pairs of ${ITEMS} with a lift under 1: one may be bought instead of the other.` +
      (isTested ? ` Each is then set against chance, among ${alike}.` : ""),
    noun: "pair",
    note: isTested ? standing : undefined,
    needs: ["label_a", "label_b", "count", expected],
    headings: {
      label_a: "Either",
      label_b: "Or",
      adjusted_lift: "Adjusted lift",
      count: `${capital(baskets)} with both`,
      [expected]: "By chance",
      max_p_value: "p-value",
    },
    subsets: isTested ? [{ name: "Beyond chance", test: isClear }] : [],
    noFindings: isTested && "No pair stands out from chance.",
    sentence: (row) =>
      `${inWords(row.left)} and ${inWords(row.right)} share ` +
      `${row.count ? counted(row.count, basket) : `no ${baskets}`}, ` +
      `where chance would give about ${about(row[expected])}.`,
    compare: (row) => ({
      found: ["Together", row.count],
      against: ["By chance", row[expected]],
      format: about,
    }),
  };
}

export const negative_rules = (words, table) => ({
  ...ruleWording(words, table),
  title: "Negative rules",
  lead:
    `Rules in which some ${ITEM} is absent. They do not allow for the size of the ` +
    `${words.basket}. ${yardstick(words, table).lead}`,
});
