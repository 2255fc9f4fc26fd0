// One product: what it sells, what sells it, what replaces it, and what follows it.
import { isClear } from "chance";
import { codes, labels, sideText, tables } from "data";
import { about, counted, number, percent, times } from "format";
import { Product, RowButton, Where } from "names";
import { ignoredBy, only, selected } from "query";
import { Incomplete } from "table";
import { html } from "ui";
import { ITEM, wordsOf } from "words";

const MOST = 5;
const single = (side) => (side.length === 1 && side[0].length === 1 ? side[0][0] : undefined);

/** What a table is not split by, of the segments that are chosen. */
const unsplit = (table, selection) => ignoredBy(table, only(selection, /^by\./)).join(" or ");
const ForAll = ({ table, selection }) =>
  unsplit(table, selection) && html`<p class="where">Not split by ${unsplit(table, selection)}</p>`;

export function ProductView({ item, selection }) {
  const of = (...kinds) => {
    const found = tables.filter((table) => kinds.includes(table.kind) && table.sides.length === 2);
    const split = found.filter((table) => !unsplit(table, selection));
    return split.length ? split : found;
  };
  const rules = of("rules", "related");
  const withRanges = only(selection, /^(product|by\.|min\.|max\.)/);
  const inSegment = only(selection, /^(product|by\.)/); // Ranges for rules would hide any substitute.
  const name = labels[item];
  const share = (row) => `${percent(row.confidence)} · ${times(row.adjusted_lift ?? row.lift)}`;
  const lists = [
    {
      title: "What it sells",
      sources: rules,
      verb: "rules",
      selection: withRanges,
      sides: ["left"],
      figure: share,
      lead: ({ baskets }) => `The share of its ${baskets} that have each, and the adjusted lift.`,
    },
    {
      title: "What sells it",
      sources: rules,
      verb: "rules",
      selection: withRanges,
      sides: ["right"],
      figure: share,
      lead: ({ baskets }) =>
        `The share of each one's ${baskets} that have it, and the adjusted lift.`,
    },
    {
      title: "What replaces it",
      sources: of("negative_pairs"),
      verb: "negative",
      selection: inSegment,
      sides: ["left", "right"],
      figure: (row) =>
        `${number(row.count)}, not ${about(row.baseline_count ?? row.expected_count)}`,
      lead: ({ baskets }) => `The ${baskets} that have both, against what chance would give.`,
    },
    {
      title: "What comes next",
      sources: of("sequence_rules"),
      selection: inSegment,
      sides: ["left"],
      figure: (row) => `${percent(row.followed / row.occasions)} · ${times(row.adjusted_lift)}`,
      lead: () => "How often each follows it, and the adjusted lift.",
    },
  ];
  return html`
    <section id="product-view">
      <h2><bdi>${name}</bdi> ${codes[item] && html`<small>${codes[item]}</small>`}</h2>
      <${Sales} selection=${inSegment} />
      <div class="partners">
        ${lists
          .filter(({ sources, verb }) => sources.length || verb)
          .map((list) => html`<${Partners} item=${item} ...${list} />`)}
      </div>
      ${rules.map((table) => html`<${Incomplete} table=${table} />`)}
    </section>`;
}

function Sales({ selection }) {
  const table = tables.find(({ kind }) => kind === "items" || kind === "best_sellers");
  const [row, another] = table ? selected(table, selection) : [];
  return (
    row &&
    !another &&
    html`
    <${Where} row=${row} /><${ForAll} table=${table} selection=${selection} />
    <p class="lead">In ${counted(row.count, wordsOf(table.run).basket)},
      or ${percent(row.support)} of them.</p>`
  );
}

function Partners({ item, title, lead, sources, verb, selection, sides, figure }) {
  const partners = new Map(); // Each one's best row, by its name.
  let weaker = 0;
  for (const row of sources.flatMap((table) => selected(table, selection))) {
    const own = sides.find((side) => single(row[side]) === item);
    const other = own && row[own === "left" ? "right" : "left"];
    if (!other || single(other) === undefined) continue;
    if (!isClear(row)) weaker++;
    else if (!partners.has(sideText(other)))
      partners.set(sideText(other), { row, partner: single(other) });
  }
  const best = [...partners.values()].slice(0, MOST);
  return html`
    <div>
      <h3>${title}</h3>
      ${sources.length > 0 && html`<${ForAll} table=${sources[0]} selection=${selection} />`}
      <p class="lead">
        ${
          !sources.length
            ? html`Not known: <code>sqlmine ${verb}</code> has not been run under this name.`
            : best.length
              ? lead(wordsOf(sources[0].run))
              : `No single ${ITEM} ${weaker ? "stands out from chance" : "was found"}.`
        }
      </p>
      <ol>
        ${best.map(
          ({ row, partner }) => html`
          <li><div><${Product} item=${partner} />
            <${Where} row=${row} /></div><${RowButton} row=${row}>${figure(row)}<//></li>`,
        )}
      </ol>
      ${partners.size > MOST && html`<p class="lead">And ${number(partners.size - MOST)} more.</p>`}
    </div>`;
}
