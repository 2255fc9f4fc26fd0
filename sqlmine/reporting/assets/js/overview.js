// What opens a view: anything that a reader must know first, its figures, and the run behind it.
import { contents, minedSince } from "data";
import { counted, number, plural } from "format";
import { chosenSegments, thresholdOf, whyEmpty, whySegmentIsEmpty } from "limits";
import { ignoredBy, omitted, only, selected } from "query";
import { Notice, d3, html, withCode } from "ui";
import { segmentNames } from "words";

export function Overview({ view, selection }) {
  const { table } = view;
  const { run } = table;
  const ignored = ignoredBy(table, selection);
  const source = run.source?.length > 120 ? `${run.source.slice(0, 120)}…` : run.source;
  const remarks = run.notes.length > 0 && `, with ${counted(run.notes.length, "remark")}`;
  const { unfinished } = contents;
  const newer = minedSince(table);
  const inSegment = only(selection, /^by\./);
  const verdict = whyNoFindings(view, inSegment);
  return html`
    ${
      unfinished &&
      html`<${Notice}>The latest run, of ${unfinished.began}, did not finish (${unfinished.status}).
      These results are from before it.<//>`
    }
    ${
      newer &&
      html`<${Notice}>These results are from before <bdi>${newer.title}</bdi> was last written,
        ${` by a run of ${newer.run.began}`}, so they are not about what it holds now.<//>`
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
    ${verdict && html`<${Notice}>${withCode(verdict)}<//>`}
    <div class="overview">
      <div>
        <h2>${view.title}</h2>
        <p class="lead">${view.lead}</p>
      </div>
      <p class="figures">${figures(view, inSegment).map(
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
    }`;
}

function whyNoFindings(view, inSegment) {
  const { table, noFindings, subsets } = view;
  if (!table.total) return whyEmpty(view);
  const rows = selected(table, inSegment);
  if (!rows.length) return !omitted(table, inSegment) && whySegmentIsEmpty(view, inSegment);
  const hasNone = noFindings && !rows.some(subsets[0].test);
  return hasNone && `${noFindings} What is listed below may be no more than chance.`;
}

/** N and the threshold: the chosen segment's own, or else the whole run's. */
function figures({ table, words, noun, figures }, inSegment) {
  const { run } = table;
  const held = selected(table, inSegment).length;
  const isPlaced = held === table.length || table.omitted[0]?.[0].length; // Else any basket's.
  const rows = held + (isPlaced ? omitted(table, inSegment) : 0);
  const own = [number(rows), rows === 1 ? noun : plural(noun)];
  if (figures) return [own, ...figures(inSegment)];
  const chosen = chosenSegments(table, inSegment);
  const isNarrowed = segmentNames(table).some((name) => inSegment.has(`by.${name}`));
  const count = isNarrowed ? chosen && d3.sum(chosen, (row) => row.basket_count) : run.basket_count;
  const isSplit = run.unit.endsWith("pair") && chosen?.length !== 1;
  const threshold = thresholdOf(table, inSegment);
  const whose = chosen?.length > 1 ? `each ${segmentNames(table).join(" and ")}'s` : "the";
  return [
    count >= 0 &&
      count !== null && [
        number(count),
        isSplit ? `${words.baskets}, counted in each of their segments` : words.baskets,
      ],
    own,
    threshold && [threshold[0], `${threshold[1]} needed: ${whose} threshold`],
  ].filter(Boolean);
}
