// One product: what it sells, what sells it, what replaces it, and what follows it.
import { caveat, isClear } from "chance";
import { codes, labels, tables } from "data";
import { about, counted, number, percent, times } from "format";
import { limitsOf, rangeText } from "limits";
import { Note, Product, RowButton, Where } from "names";
import { useState } from "preact/hooks";
import { ignoredBy, only, selected } from "query";
import { Incomplete } from "table";
import { d3, html, withCode } from "ui";
import { views } from "views/index";
import { ITEM, wordsOf } from "words";

const MOST = 5;
const SALES = tables.find(({ kind }) => kind === "items" || kind === "best_sellers");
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
  const sells = wordsOf(views[0].table.run).isTable ? "points to" : "sells";
  const share = (row) => `${percent(row.confidence)} · ${times(row.adjusted_lift ?? row.lift)}`;
  const lists = [
    {
      title: `What it ${sells}`,
      sources: rules,
      verb: "rules",
      selection: withRanges,
      sides: ["left"],
      figure: share,
      lead: ({ baskets }) => `The share of its ${baskets} that have each, and the adjusted lift.`,
    },
    {
      title: `What ${sells} it`,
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
      figure: (row) => `${percent(row.follow_rate)} · ${times(row.adjusted_lift)}`,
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
          .map((list) => html`<${Partners} key=${item + list.title} item=${item} ...${list} />`)}
      </div>
      ${rules.map((table) => html`<${Incomplete} table=${table} selection=${inSegment} />`)}
    </section>`;
}

function Sales({ selection }) {
  const [row, another] = SALES ? selected(SALES, selection) : [];
  return (
    row &&
    !another &&
    html`
    <${Where} row=${row} /><${ForAll} table=${SALES} selection=${selection} />
    <p class="lead">In ${counted(row.count, wordsOf(SALES.run).basket)},
      or ${percent(row.support)} of them.</p>`
  );
}

/** The rows that pair the item with one other, the best first, each with that partner. */
function pairsOf({ item, sources, sides }, selection) {
  return sources
    .flatMap((table) => selected(table, selection))
    .flatMap((row) => {
      const own = sides.find((side) => single(row[side]) === item);
      const partner = own && single(row[own === "left" ? "right" : "left"]);
      return partner === undefined ? [] : [{ row, partner }];
    });
}

/** Each partner's best row, of those that stand out from chance. */
function partnersAmong(pairs) {
  const clear = pairs.filter(({ row }) => isClear(row));
  return [...d3.group(clear, ({ partner }) => partner).values()].map(([best]) => best);
}

/** Names a list's tabs, if their runs read other baskets than the run that gave the sales. */
function origins(partners) {
  const own = [...new Set(partners.map(({ row }) => row.table))];
  const sizes = new Set([...own, SALES ?? own[0]].map(({ run }) => run.basket_count));
  if (sizes.size === 1) return "";
  const named = own.map((table) => {
    const { title, words } = views.find((view) => view.table === table);
    const count = table.leading.length ? null : table.run.basket_count;
    return count ? `${title} (${counted(count, words.basket)})` : title;
  });
  return `From ${named.join(", then ")}.`;
}

function Partners(list) {
  const { title, lead, sources, verb, selection, figure } = list;
  const [isOpen, setOpen] = useState(false);
  const partners = partnersAmong(pairsOf(list, selection));
  const unranged = pairsOf(list, only(selection, /^(product|by\.)/));
  const hidden = partnersAmong(unranged).length - partners.length;
  const ranges = [...only(selection, /^(min|max)\./)].map((entry) => rangeText(...entry));

  function opening() {
    if (!sources.length)
      return html`Not known: <code>sqlmine ${verb}</code> has not been run under this name.`;
    if (partners.length) return `${lead(wordsOf(sources[0].run))} ${origins(partners)}`;
    if (hidden) return "";
    const limits = sources.map((table) => limitsOf(table, selection));
    const outcome = unranged.length ? "stands out from chance" : "was found";
    const within = limits.every(Boolean) ? ` within the run's limits: ${limits.join("; or ")}` : "";
    return withCode(`No single ${ITEM} ${outcome}${within}.`);
  }

  return html`
    <div>
      <h3>${title}</h3>
      ${sources.length > 0 && html`<${ForAll} table=${sources[0]} selection=${selection} />`}
      <p class="lead">${opening()}</p>
      <ol>
        ${partners.slice(0, isOpen ? Infinity : MOST).map(
          ({ row, partner }) => html`
          <li><div><${Product} item=${partner} /><${Where} row=${row} />
            <${Note} text=${caveat(row)} /></div><${RowButton} row=${row}>${figure(row)}<//></li>`,
        )}
      </ol>
      ${
        partners.length > MOST &&
        html`<button class="more" aria-expanded=${isOpen} onClick=${() => setOpen(!isOpen)}>
          ${isOpen ? "Show fewer" : `Show ${number(partners.length - MOST)} more`}</button>`
      }
      ${
        hidden > 0 &&
        html`<p class="lead">The chosen ${ranges.join(", ")} hides ${counted(hidden, ITEM)}.</p>`
      }
    </div>`;
}
