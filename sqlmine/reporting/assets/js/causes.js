// Why one of two runs lacks a rule that the other has. Every cause that holds is given.
import { contents, runs } from "data";
import { whereOf } from "words";

// With any of these, a set can be missing from a run's itemsets although it was frequent.
const HIDE_SETS = ["columns", "max_item_support", "min_support_ratio"];
// Two runs may differ in these, and still list every frequent set that the other does.
const HARMLESS = `into changes where min_support min_count top min_confidence min_lift significance
  algorithm rank_by measures value customer within`.split(/\s+/);

/** The rule's own figure is to blame if only it had to move, and so for the limit; or else both. */
const blame = (isOwnNeeded, isLimitNeeded, own, limit) =>
  isOwnNeeded === isLimitNeeded ? [own, limit] : [isOwnNeeded ? own : limit];

/** Why the rule is under the threshold of the run `out`. */
function ofSupport(out, listed) {
  if (out.count === 0) return ["support"];
  if (!out.basketCount || !listed.basketCount) return ["under"];
  const isShare = out.run.options.min_support || listed.run.options.min_support;
  const limit = out.minCount > listed.minCount ? "threshold" : isShare ? "share" : "source";
  // At its share in the other run, would it have had more than the most that fails?
  const fell = listed.count * out.basketCount > (out.minCount - 1) * listed.basketCount;
  if (out.count === null) return [fell ? "support" : limit];
  const rose = out.count * listed.basketCount >= listed.minCount * out.basketCount;
  return blame(fell, rose, "support", limit);
}

function ofConfidence(out, listed) {
  const [least, listedLeast] = [out, listed].map(({ run }) => run.options.min_confidence ?? 0);
  if (out.confidence === null || out.confidence >= least) return [];
  const [fell, rose] = [listed.confidence >= least, out.confidence >= listedLeast];
  return blame(fell, rose, "confidence", "minConfidence");
}

function causes(out, listed, listsAllSets) {
  if (!out.run || listed.count === null || listed.confidence === null) return ["untold"];
  if (out.minCount === null) return [out.run.options.columns ? "untold" : "segment"];
  if (out.count === null) return listsAllSets ? ofSupport(out, listed) : ["uncounted"];
  const found = [
    ...(out.count < out.minCount ? ofSupport(out, listed) : []),
    ...ofConfidence(out, listed),
  ];
  return found.length ? found : [out.confidence === null ? "untold" : "option"];
}

/** A function from a row of NAME_changes to its figures in the two runs, the earlier first. */
export function figuresIn(table) {
  const both = { old: runs[contents.earlierRun], new: table.run };
  const sizes = {}; // By run, and then by segment: N, which any rule that was counted there gives.
  const sizesIn = (when) =>
    new Map(
      table.rows
        .filter((row) => row[`${when}_support`] && row[`${when}_count`])
        .map((row) => [whereOf(row), Math.round(row[`${when}_count`] / row[`${when}_support`])]),
    );
  const figures = (row, when) => ({
    run: both[when],
    count: row[`${when}_count`],
    confidence: row[`${when}_confidence`],
    minCount: row[`${when}_min_count`],
    basketCount: table.leading.length
      ? (sizes[when] ??= sizesIn(when)).get(whereOf(row))
      : both[when]?.basket_count,
  });
  return (row) => [figures(row, "old"), figures(row, "new")];
}

/** A function from a row of NAME_changes to its causes. */
export function causesIn(table, figuresOf) {
  const [before, now] = [runs[contents.earlierRun]?.options ?? {}, table.run.options];
  const differs = (name) => JSON.stringify(before[name]) !== JSON.stringify(now[name]);
  const isAlike =
    !HIDE_SETS.some((name) => before[name]) &&
    !Object.keys({ ...before, ...now }).some((name) => differs(name) && !HARMLESS.includes(name));
  return (row) => {
    if (row.status === "kept") return [];
    if (!contents.earlierRun) return ["first"];
    const [then, present] = figuresOf(row);
    // A dropped rule is counted however rare it is, so only an option leaves its count unknown.
    return row.status === "new" ? causes(then, present, isAlike) : causes(present, then, false);
  };
}
