// The source's columns: a card and a histogram for each, and their statistics as a table.
import { Bars } from "charts/bars";
import { counted, number, percent } from "format";
import { Overview } from "overview";
import { listing, only } from "query";
import { Table } from "table";
import { d3, html } from "ui";

const MOST_CARDS = 60;
const LABELLED = ["min", "median", "mean", "max"];
const DAY = 86_400;

const isTime = (row) => row.kind === "interval" && /^\d+[-:]\d\d[-:]/.test(row.min_label);
const isMeasured = (row) => row.kind === "interval" || row.kind === "ratio";

function plainKind(row) {
  if (row.is_identifier) return "Identifier";
  if (isTime(row)) return "Date or time";
  if (isMeasured(row)) return "Number";
  return {
    nominal: "Category",
    ordinal: "Ordered category",
    symmetric_binary: "One of two",
    asymmetric_binary: "Yes or no",
  }[row.kind];
}

/** A statistic sorts by its number, and reads as its label. Without one, a date is only seconds. */
function cell(row, column) {
  if (column === "kind") return plainKind(row);
  if (LABELLED.includes(column)) return row[`${column}_label`] ?? "";
  return isTime(row) && /mean$|^(midrange|q1|q3|stddev)$/.test(column) ? "" : undefined;
}

export const profile = () => ({
  title: "Profile",
  noun: "column",
  lead: "How all the source's rows spread over each column's values.",
  headings: {
    attribute: "Column",
    kind: "Kind",
    missing: "Missing",
    distinct_count: "Distinct",
    min: "Minimum",
    median: "Median",
    mean: "Mean",
    max: "Maximum",
  },
  cell,
  name: (row) => row.attribute,
  figures: () => [],
  Page: Profile,
});

function Profile({ view, selection }) {
  const unnarrowed = only(selection, /^(sort|page)$/); // A profile is of the whole source.
  const listed = listing(view, unnarrowed);
  const drawn = view.table.rows.filter((row) => !row.is_identifier && row.histogram_counts?.length);
  return html`
    <${Overview} view=${view} selection=${unnarrowed} />
    <section><${Table} view=${view} listed=${listed} selection=${selection} /></section>
    ${
      drawn.length > MOST_CARDS &&
      html`<p class="lead">The first ${MOST_CARDS} of ${number(drawn.length)} histograms.</p>`
    }
    <div class="cards histograms">
      ${drawn.slice(0, MOST_CARDS).map((row) => html`<${Card} row=${row} />`)}</div>`;
}

function Card({ row }) {
  const bars = row.histogram_labels.map((name, at) => ({
    name,
    count: Number(row.histogram_counts[at]),
  }));
  const missing = row.missing
    ? `, ${percent(row.missing / (row.count + row.missing))} missing`
    : "";
  const caption = `${plainKind(row)}: ${counted(row.distinct_count, "value")}${missing}`;
  return html`
    <article>
      <h3><bdi>${row.attribute}</bdi></h3>
      ${
        isMeasured(row) && row.distinct_count > 2
          ? html`<${Histogram} row=${row} bars=${bars} caption=${caption} />`
          : html`<${Bars} title=${caption} bars=${bars} />`
      }
    </article>`;
}

/** The share of a bar's range of time that lies between the first value and the last. */
function coverage({ name }, row) {
  const seconds = (text) =>
    Date.parse(
      `${/^\d+:/.test(text) ? `1970-01-01 ${text}` : text.length > 10 ? text : `${text} 00:00`}Z`.replace(
        " ",
        "T",
      ),
    ) / 1000;
  const [start, end] = name.slice(1, -1).split(", ").map(seconds);
  const last = row.max + (row.max_label.includes(":") ? 1 : DAY);
  return (Math.min(end, last) - Math.max(start, row.min)) / (end - start) || 1;
}

/** A bar that the dates only partly fill is as narrow as that part, so its height is still a rate. */
function Histogram({ row, bars, caption }) {
  const widths = bars.map((bar) => (isTime(row) ? coverage(bar, row) : 1));
  // A sliver would have any rate at all, so it does not set the scale.
  const tallest = d3.max(bars, ({ count }, at) => count / Math.max(widths[at], 0.2));
  const ends = isTime(row)
    ? [row.min_label, row.max_label]
    : [bars[0].name.match(/[^[,]+/)[0], bars.at(-1).name.match(/([^ ]+?)\)?$/)[1]];
  const plain = bars.map(({ name, count }) => ({ name: name.replaceAll(" 00:00:00", ""), count }));
  const fullest = d3.max(bars, ({ count }) => count);
  const said = bars.map(({ name, count }) => `${name}: ${counted(count, "row")}`);
  return html`
    <figure>
      <figcaption>${caption}</figcaption>
      <div class="histogram" role="img" aria-label=${said.join("; ")}>
        ${bars.map(
          ({ count }, at) => html`
          <span title=${said[at]} style=${{ flexGrow: widths[at] }}>
            ${
              count > 0 &&
              html`<i style=${{ height: `${Math.min((100 * count) / widths[at] / tallest, 100)}%` }} />`
            }
          </span>`,
        )}
      </div>
      <p class="ends">${ends.map((end) => html`<span>${end}</span>`)}</p>
      <details class="run">
        <summary>Counts: the fullest bar has ${counted(fullest, "row")}</summary>
        <${Bars} title="Rows in each range" bars=${plain} />
      </details>
    </figure>`;
}
