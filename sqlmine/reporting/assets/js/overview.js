// What opens a view: the run behind it, its figures, and anything that a reader must know first.
import { contents, tableOf } from "data";
import { counted, number, plural } from "format";
import { ignoredBy, only, selected } from "query";
import { Notice, d3, html, withCode } from "ui";
import { segmentNames } from "words";

const EXPLAINS_EMPTY =
  /empty|^There are no |^No (pair|itemset) |nothing to offer|has no row|matched 0|has rules|for 0 item/;

export function Overview({ view, selection }) {
  const { table } = view;
  const { run } = table;
  const ignored = ignoredBy(table, selection);
  const source = run.source?.length > 120 ? `${run.source.slice(0, 120)}…` : run.source;
  const remarks = run.notes.length > 0 && `, with ${counted(run.notes.length, "remark")}`;
  const { unfinished } = contents;
  return html`
    <div class="overview">
      <div>
        <h2>${view.title}</h2>
        <p class="lead">${view.lead}</p>
      </div>
      <p class="figures">${figures(view, selection).map(
        ([figure, what]) => html`<span><b>${figure}</b> ${what}</span>`,
      )}</p>
    </div>
    ${
      run.verb &&
      html`
      <details class="run">
        <summary>From <bdi>${source}</bdi>, ${run.began}${remarks}</summary>
        <ul>${run.notes.map((note) => html`<li>${withCode(note)}</li>`)}</ul>
      </details>`
    }
    ${
      unfinished &&
      html`<${Notice}>The latest run, of ${unfinished.began}, did not finish (${unfinished.status}).
      These results are from before it.<//>`
    }
    ${table.column("is_estimate") && html`<${Notice}>These figures are estimates, from a sample.<//>`}
    ${
      ignored.length > 0 &&
      html`<${Notice}>This result has no ${ignored.join(" or ")} to choose by, so it ignores
      that choice.<//>`
    }
    ${
      view.lacking.length > 0 &&
      html`
      <${Notice}>
        ${table.title} was written without ${view.lacking.join(", ")}, so it has no sentences
        or pictures. Mine again without <code>columns</code>.<//>`
    }
    ${!table.total && html`<${Notice}>${withCode(whyEmpty(view))}<//>`}
    ${
      table.total > 0 &&
      view.noFindings &&
      !selected(table, only(selection, /^by\./)).some(view.subsets[0].test) &&
      html`
      <${Notice}>${view.noFindings} What is listed below may be no more than chance.<//>`
    }`;
}

function whyEmpty({ table, noun, whyEmpty }) {
  if (table.run.rows_read === 0) return "The source has no rows.";
  const reasons = table.run.notes.filter((note) => EXPLAINS_EMPTY.test(note));
  return (
    reasons.join(" ") ||
    whyEmpty ||
    `The run found no ${plural(noun)}. ${table.run.notes.join(" ")}`
  );
}

/** N and the threshold: the chosen segment's own, or else the whole run's. */
function figures({ table, words, noun, figures }, selection) {
  const { run } = table;
  const inSegment = only(selection, /^by\./);
  const rows = selected(table, inSegment).length;
  const own = [
    number(rows === table.length ? table.total : rows),
    rows === 1 ? noun : plural(noun),
  ];
  if (figures) return [own, ...figures(inSegment)];
  const by = segmentNames(table).join(" and ");
  const sizes = tableOf("segments", run);
  const chosen = sizes ? selected(sizes, inSegment) : [];
  const isNarrowed = segmentNames(table).some((name) => selection.has(`by.${name}`));
  const count = isNarrowed ? sizes && d3.sum(chosen, (row) => row.basket_count) : run.basket_count;
  const isSplit = run.unit.endsWith("pair") && chosen.length !== 1;
  const [low, high] = by
    ? d3.extent(chosen, (row) => row.min_count)
    : [run.min_count, run.min_count];
  return [
    count >= 0 &&
      count !== null && [
        number(count),
        isSplit ? `${words.baskets}, counted in each of their segments` : words.baskets,
      ],
    own,
    low > 1 &&
      (low < high
        ? [`${number(low)}–${number(high)}`, `threshold, by ${by}`]
        : [number(low), "threshold"]),
  ].filter(Boolean);
}
