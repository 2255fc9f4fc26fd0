// Bar charts, in plain HTML, so that any name wraps and any row can be chosen.
import { number, percent } from "format";
import { Note, RowButton, Where } from "names";
import { d3, html } from "ui";

const MOST_COMPARED = 5;
const MOST_BARS = 10;

/** A bar from zero, on a scale from 0 to 100. */
export function Bar({ value, scale, muted }) {
  const [start, end] = d3.extent([scale(0), scale(value ?? 0)]);
  return html`<span class="track">
    <i class=${muted ? "muted" : ""}
    style=${{ left: `${start}%`, width: `${end - start}%` }} /></span>`;
}

const scaleOf = (values) => {
  const [low, high] = d3.extent([0, ...values.filter(Number.isFinite)]);
  return d3.scaleLinear([low, high > low ? high : 1], [0, 100]).clamp(true);
};

/**
 * What was found beside what it is compared with: each is a name and a value. A share is always
 * drawn out of 100%, and anything else on a scale that has room for all of `among`.
 */
export function Rates({ found, against, format, among = [found[1], against[1]] }) {
  const scale = scaleOf(format === percent ? [1] : among);
  return html`
    <div class=${format === percent ? "rates shares" : "rates"}>
      ${[found, against].map(
        ([name, value], at) => html`
        <span>${name}</span>
          <${Bar} value=${value} scale=${scale} muted=${at} /><b>${format(value) || "unknown"}</b>`,
      )}
    </div>`;
}

/** The first rows of a list, each with its sentence and its two rates, all on one scale. */
export function Comparisons({ view, listed }) {
  const rows = listed.rows.slice(0, MOST_COMPARED).map((row) => [row, view.compare(row)]);
  const among = rows.flatMap(([, { found, against, format }]) =>
    format === percent ? [] : [found[1], against[1]],
  );
  return html`
    <ol class="comparisons">
      ${rows.map(
        ([row, rates]) => html`
        <li>
          <div>
            <${Where} row=${row} />
            <h3><${RowButton} row=${row}>${view.name?.(row)}<//></h3>
            <p>${view.sentence(row)}</p>
            <${Note} text=${view.note?.(row)} />
          </div>
          <${Rates} ...${rates} among=${among} />
        </li>`,
      )}
    </ol>`;
}

/** `bars` are a name, a count and perhaps a row to open. Charts that are read together share `among`. */
export function Bars({ title, bars, among = bars }) {
  const scale = scaleOf(among.map(({ count }) => count));
  return (
    bars.length > 0 &&
    html`
    <figure>
      <figcaption>${title}</figcaption>
      <div class="bars">
        ${bars.map(
          ({ name, count, row }) => html`
          <div>${
            row
              ? html`<${RowButton} row=${row} />
            ${row.left && html`<${Where} row=${row} />`}`
              : html`<bdi>${name}</bdi>`
          }</div>
          <${Bar} value=${count} scale=${scale} /><b>${number(count)}</b>`,
        )}
      </div>
    </figure>`
  );
}

/** The counts of a list's first rows or, if the view has a `groupBy`, its commonest groups. */
export function Tally({ view: { tally, groupBy }, listed: { rows } }) {
  if (!groupBy) {
    const bars = rows
      .slice(0, MOST_BARS)
      .map((row) => ({ row, count: row.count ?? row.basket_count }));
    return html`<${Bars} title=${tally} bars=${bars} />`;
  }
  const groups = d3.sort(
    d3.rollups(rows, (each) => each.length, groupBy),
    ([, count]) => -count,
  );
  return html`<${Bars} title=${tally}
    bars=${groups.slice(0, MOST_BARS).map(([name, count]) => ({ name, count }))} />`;
}
