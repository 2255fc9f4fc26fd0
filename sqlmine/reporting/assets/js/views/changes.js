// Which two runs are compared, which rules moved between them, and why the others came or went.
import { causesIn, figuresIn } from "causes";
import { Bars } from "charts/bars";
import { contents, runs } from "data";
import { capital, counted, number, percent } from "format";
import { only, selected } from "query";
import { Notice, d3, html } from "ui";
import { inWords, segmentNames, whereOf } from "words";

const earlier = runs[contents.earlierRun];
const UNCOMPARED = ["into", "changes"];

/** Whether it is a rule's support that moved: its left side hardly sold in one of the runs. */
function movedBySupport({ change }, figures) {
  const [before, now] = figures.map(({ confidence }) => confidence);
  const isRare = ({ count, confidence, minCount }) =>
    confidence === null || count < confidence * minCount;
  return Boolean(change) && (figures.some(isRare) || now > before !== (change === "stronger"));
}

/** An uncounted rule was under the threshold. */
const supportOf = ({ count, minCount, basketCount }) => (count ?? minCount) / basketCount;

export function changes({ basket, baskets }, table) {
  // What is said of each cause: of a dropped rule, and of a new one.
  const said = {
    support: ["It became rarer.", "It became commoner."],
    threshold: ["The threshold rose.", "The threshold fell."],
    share: ["rose", "fell"].map((way) => `The threshold ${way}, as a share of the ${baskets}.`),
    source: ["fewer", "more"].map((way) => `The source has ${way} ${baskets}.`),
    under: ["It is under the threshold.", "It was under the threshold."],
    confidence: ["Its confidence fell.", "Its confidence rose."],
    minConfidence: ["min_confidence rose.", "min_confidence fell."],
    option: ["Another option leaves it out.", "Another option left it out before."],
    segment: ["This run lacks its segment.", "The run before lacked its segment."],
    uncounted: [
      "It cannot be counted under this run's options.",
      "It was under the threshold, or an option left it out.",
    ],
    untold: Array(2).fill("The stored figures do not tell why."),
    first: Array(2).fill("This is the first run."),
  };
  const figuresOf = figuresIn(table);
  const causesOf = causesIn(table, figuresOf);
  const reasons = (row) => causesOf(row).map((cause) => said[cause][Number(row.status === "new")]);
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
  const byConfidence = {
    sentence: (row) =>
      `${capital(baskets)} with ${inWords(row.left)} that also have ${inWords(row.right)}: ` +
      `${shares(row).filter(Boolean).join(", and ") || "not stored"}.`,
    compare: (row) => ({
      found: ["Now", row.new_confidence],
      against: ["Before", row.old_confidence],
      format: percent,
    }),
  };
  const ofAll = (figures, when) => {
    const under = figures.count === null ? "under " : "";
    const count = counted(figures.count ?? figures.minCount, basket);
    return `${under}${percent(supportOf(figures))} ${when} (${under}${count})`;
  };
  const bySupport = {
    sentence: (row, [before, now]) =>
      `Of all the ${baskets}, those with both ${inWords(row.left)} and ${inWords(row.right)}: ` +
      `${ofAll(before, "before")}, and ${ofAll(now, "now")}.`,
    compare: (row, [before, now]) => ({
      found: ["Now", supportOf(now)],
      against: [before.count === null ? "Before, under" : "Before", supportOf(before)],
      format: (share) => percent(share), // Too small to draw out of 100%.
    }),
  };
  const told = (part, row) => {
    const figures = figuresOf(row);
    const isKnown = figures.every(({ basketCount }) => basketCount);
    return (isKnown && movedBySupport(row, figures) ? bySupport : byConfidence)[part](row, figures);
  };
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
    reasons,
    figuresOf,
    note: (row) => reasons(row).join(" "),
    sentence: (row) =>
      told("sentence", row) + (row.change ? ` It grew ${row.change} by more than chance.` : ""),
    compare: (row) => told("compare", row),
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
  const chosen =
    segmentNames(table).some((name) => selection.has(`by.${name}`)) &&
    d3.groups(selected(table, only(selection, /^by\./)), whereOf);
  const size = (run, at) => {
    if (!chosen) return number(run?.basket_count);
    const sizes = chosen.map(([, [row]]) => view.figuresOf(row)[at].basketCount);
    return sizes.every(Boolean) && sizes.length ? number(d3.sum(sizes)) : "unknown";
  };
  const facts = [
    ["Run of", ...both.map((run) => run?.began ?? "no longer in the log")],
    ["Source", ...both.map((run) => run?.source)],
    [`All ${view.words.baskets}`, ...both.map(size)],
    [`Threshold, in ${view.words.baskets}`, range("old_min_count"), range("new_min_count")],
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
          rows.filter((row) => row.status === status).flatMap(view.reasons),
          (each) => each.length,
          (reason) => reason,
        ),
        ([, count]) => -count,
      )
      .map(([name, count]) => ({ name, count }));
  const [dropped, added] = [tally("dropped"), tally("new")];
  const among = [...dropped, ...added];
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
        <${Bars} title="Why rules were dropped" bars=${dropped} among=${among} />
        <${Bars} title="Why rules are new" bars=${added} among=${among} />
        ${among.length > 1 && html`<p class="lead">A rule can have several reasons.</p>`}
      </div>
    </section>`;
}
