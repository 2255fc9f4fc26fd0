// Which two runs are compared, which rules moved between them, and why the others came or went.
import { Bars } from "charts/bars";
import { contents, runs } from "data";
import { capital, counted, number, percent } from "format";
import { selected } from "query";
import { Notice, d3, html } from "ui";
import { inWords } from "words";

const earlier = runs[contents.earlierRun];
const UNCOMPARED = ["into", "changes"];

/** A rule's figures in one run, whose columns start with `prefix`. */
const figures = (row, prefix, run) => ({
  count: row[`${prefix}_count`],
  support: row[`${prefix}_support`],
  confidence: row[`${prefix}_confidence`],
  minCount: row[`${prefix}_min_count`],
  basketCount: row.table.leading.length ? undefined : run?.basket_count,
  minConfidence: run?.options.min_confidence,
});

/** Why the run `out` lacks a rule that the run `listed` has. */
function cause(out, listed) {
  const byThreshold = out.minCount > listed.minCount ? "threshold" : "source";
  // With no count to go by: would the rule's present share of the baskets have been enough?
  if (out.count === null)
    return listed.support * out.basketCount < out.minCount ? byThreshold : "unknown";
  if (out.confidence !== null && out.confidence < out.minConfidence) {
    return out.confidence >= listed.minConfidence ? "minConfidence" : "confidence";
  }
  if (out.count >= out.minCount) return "option";
  // The threshold is to blame only if the rule's share of the baskets would have met the other one.
  const wouldPass = out.support >= (listed.minCount * listed.support) / listed.count;
  return wouldPass ? byThreshold : "count";
}

export function changes({ basket, baskets }, table) {
  const reasons = {
    dropped: {
      count: "It became rarer.",
      confidence: "Its confidence fell under min_confidence.",
      minConfidence: "min_confidence rose.",
      threshold: "The threshold rose.",
      source: `The source has fewer ${baskets}.`,
      option: "Another option leaves it out.",
      unknown: "It cannot be counted under this run's options.",
    },
    new: {
      count: "It became commoner.",
      confidence: "Its confidence rose to min_confidence.",
      minConfidence: "min_confidence fell.",
      threshold: "The threshold fell.",
      source: `The source has more ${baskets}.`,
      option: "Another option left it out before.",
      unknown: contents.earlierRun
        ? "It was rarer before, or an option left it out."
        : "This is the first run.",
    },
  };
  const why = (row) => {
    const [before, now] = [figures(row, "old", earlier), figures(row, "new", table.run)];
    return reasons[row.status]?.[row.status === "new" ? cause(before, now) : cause(now, before)];
  };
  const subset = (column, value, order) => ({
    name: capital(value),
    test: (row) => row[column] === value,
    order,
  });
  const moved = [subset("change", "stronger", "-change_z"), subset("change", "weaker", "change_z")];
  const share = (row, run, when) =>
    row[`${run}_confidence`] !== null &&
    `${percent(row[`${run}_confidence`])} ${when} (${counted(row[`${run}_count`], basket)})`;
  const shares = (row) => [share(row, "old", "before"), share(row, "new", "now")];
  const isTested = Boolean(table.column("change")); // Tables before format 3 have no `change`.
  return {
    title: "What changed",
    lead:
      `This run's rules against those of the run ` +
      `before.${isTested ? " Only the stronger and the weaker moved by more than chance." : ""}`,
    noun: "rule",
    headings: {
      antecedent_label: `${capital(baskets)} with`,
      consequent_label: "Also have",
      old_confidence: "Confidence before",
      new_confidence: "Confidence now",
      old_count: `${capital(baskets)} before`,
      new_count: `${capital(baskets)} now`,
      status: "Status",
    },
    subsets: [
      ...(isTested ? moved : []),
      subset("status", "new"),
      subset("status", "dropped", "-old_count"),
      subset("status", "kept"),
    ],
    figures: () => [],
    note: why,
    sentence: (row) =>
      `${capital(baskets)} with ${inWords(row.left)} that also have ${inWords(row.right)}: ` +
      `${shares(row).filter(Boolean).join(", and ") || "not stored"}.` +
      (row.change ? ` It grew ${row.change} by more than chance.` : ""),
    compare: (row) => ({
      found: ["Now", row.new_confidence],
      against: ["Before", row.old_confidence],
      format: percent,
    }),
    Above: TwoRuns,
  };
}

function TwoRuns({ view, selection }) {
  const { table } = view;
  if (!contents.earlierRun)
    return html`<${Notice}>This is the first run, so every rule is new.<//>`;
  const rows = selected(table, selection);
  const both = [earlier, table.run];
  const text = (value) =>
    value === undefined ? "not given" : typeof value === "string" ? value : JSON.stringify(value);
  const options = earlier ? [...new Set(both.flatMap((run) => Object.keys(run.options)))] : [];
  const range = (column) =>
    [...new Set(d3.extent(rows, (row) => row[column]))].map(number).join(" to ");
  const facts = [
    ["Run of", ...both.map((run) => run?.began ?? "no longer in the log")],
    ["Source", ...both.map((run) => run?.source)],
    [`All ${view.words.baskets}`, ...both.map((run) => number(run?.basket_count))],
    ["Threshold", range("old_min_count"), range("new_min_count")],
    ...options
      .filter((option) => !UNCOMPARED.includes(option))
      .map((option) => [
        html`<code>${option}</code>`,
        ...both.map((run) => text(run.options[option])),
      ])
      .filter(([, before, now]) => before !== now),
  ];
  const tally = (status) =>
    d3
      .sort(
        d3.rollups(
          rows.filter((row) => row.status === status),
          (each) => each.length,
          view.note,
        ),
        ([, count]) => -count,
      )
      .map(([name, count]) => ({ name, count }));
  const isStill = table.column("change") && rows.length > 0 && !rows.some((row) => row.change);
  return html`
    ${isStill && html`<${Notice}>None of these rules is shown to have moved by more than chance.<//>`}
    <section class="halves" id="two-runs">
      <table class="facts" aria-label="The two runs">
        <thead><tr><th scope="col">The two runs</th>
          <th scope="col">Before</th><th scope="col">Now</th></tr></thead>
        <tbody>${facts.map(
          ([name, ...values]) => html`<tr><th scope="row">
          ${name}</th>${values.map((value) => html`<td>${value}</td>`)}</tr>`,
        )}</tbody>
      </table>
      <div>
        <${Bars} title="Why rules were dropped" bars=${tally("dropped")} />
        <${Bars} title="Why rules are new" bars=${tally("new")} />
      </div>
    </section>`;
}
