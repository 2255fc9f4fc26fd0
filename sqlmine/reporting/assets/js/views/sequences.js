// What comes next.
import { Bar, Comparisons } from "charts/bars";
import { standing } from "chance";
import { capital, counted, number, percent } from "format";
import { RowButton, Where } from "names";
import { d3, html } from "ui";
import { inWords } from "words";

const MOST_WAITS = 8;

/** The unit of a gap, in the singular, if the table says that it is days or there were no times. */
function gapUnit({ time }, table) {
  if (table.column("median_gap")?.help.endsWith(", in days.")) return "day";
  return time ? undefined : "step";
}

export function sequence_rules(words, table) {
  const { basket: object, baskets: objects, options } = words;
  const unit = gapUnit(options, table);
  const gap = (row) => Number(row.median_gap.toPrecision(3));
  const wait = (row) =>
    unit ? counted(gap(row), unit) : `${counted(gap(row), "unit")} of ${options.time}`;
  const within = options.max_gap ? ` within ${options.max_gap}` : "";
  const hasBaseline = (row) => row.occasions > 0;
  const wentOn = (row) =>
    `Of the ${counted(Math.round(row.count / row.confidence), object)} with ${inWords(row.left)}, ` +
    `${number(row.count)} (${percent(row.confidence)}) went on`;
  const hasShortlist = Boolean(table.column("rank"));
  return {
    title: "What comes next",
    lead:
      `Adjusted lift is how many times more often one thing follows another than if each ` +
      `${object}'s own history were shuffled: 1 is chance.`,
    noun: "rule",
    note: standing,
    headings: {
      rank: "Rank",
      antecedent_label: "After",
      consequent_label: "Comes",
      adjusted_lift: "Adjusted lift",
      follow_rate: "Occasions followed",
      median_gap: `Median wait${unit ? `, ${unit}s` : ""}`,
      count: `${capital(objects)} who went on`,
      confidence: "Of those who began",
    },
    subsets: hasShortlist ? [{ name: "Shortlist", test: (row) => row.rank }] : [],
    noFindings: hasShortlist && "No sequence stands out from chance, so the shortlist is empty.",
    whyEmpty: "No frequent sequence of two steps or more reaches `min_confidence`.",
    sentence: (row) =>
      hasBaseline(row)
        ? `${inWords(row.right)} followed ${inWords(row.left)}${within} on ` +
          `${percent(row.follow_rate)} of ${counted(row.occasions, "occasion")}, against ` +
          `${percent(row.baseline_count / row.occasions)} by chance. ` +
          (row.median_gap === null ? "" : `The median wait was ${wait(row)}. `) +
          `${wentOn(row)} at least once.`
        : `${wentOn(row)} to ${inWords(row.right)}${within}.`,
    compare: (row) => ({
      found: hasBaseline(row) ? ["Followed", row.follow_rate] : ["Went on", row.confidence],
      against: ["By chance", hasBaseline(row) ? row.baseline_count / row.occasions : null],
      format: percent,
    }),
    Picture: (shared) =>
      html`<${Comparisons} ...${shared} /><${Waits} rows=${shared.listed.rows} wait=${wait} />`,
  };
}

function Waits({ rows, wait }) {
  const timed = d3.sort(
    rows.slice(0, MOST_WAITS).filter((row) => row.median_gap > 0),
    (row) => row.median_gap,
  );
  const scale = d3.scaleLinear([0, timed.at(-1)?.median_gap], [0, 100]);
  return (
    timed.length > 1 &&
    html`
    <figure>
      <figcaption>How soon it follows: the median wait</figcaption>
      <div class="bars waits">
        ${timed.map(
          (row) => html`
          <div><${RowButton} row=${row} /><${Where} row=${row} /></div>
          <${Bar} value=${row.median_gap} scale=${scale} /><b>${wait(row)}</b>`,
        )}
      </div>
    </figure>`
  );
}
