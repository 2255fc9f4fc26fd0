// What raises or lowers a target.
import { isClear, standing } from "chance";
import { amount, capital, counted, number, percent } from "format";
import { inWords } from "words";

export function drivers(
  { basket, baskets, comparable, options: { target = "the target", value } },
  table,
) {
  const isRate = table.run.notes.some((note) => note.startsWith("The target is yes"));
  const format = isRate ? percent : number;
  const quoted = `“${target}”`;
  const holders = (row) => `the ${counted(row.count, basket)} with ${inWords(row.left)}`;
  const stored = table.run.row_counts?.drivers;
  const beyond =
    table.total > stored ? ` The shortlist reaches beyond the top ${number(stored)}.` : "";
  const shared = {
    title: "Drivers",
    noun: "driver",
    note: standing,
    subsets: [{ name: "Shortlist", test: (row) => row.rank }],
    noFindings: "No driver stands out from chance, so the shortlist is empty.",
    cell: (row, column) => (/mean$/.test(column) ? format(row[column]) : undefined),
  };
  const naming = { rank: "Rank", label: `${capital(baskets)} with`, count: capital(baskets) };
  if (value) {
    const [, change] = table.run.notes.join().match(/in the others, a change of (\S+%)/) ?? [];
    return {
      ...shared,
      lead:
        `What accounts for the difference in ${value} between the ${baskets} where ` +
        `${quoted} holds, and the others${change ? `: ${change} in all` : ""}. ` +
        `Drivers can overlap, so they do not add up.${beyond}`,
      note: (row) =>
        isClear(row) && 2 * row.largest_value > Math.abs(row.unexpected)
          ? `May rest on one ${basket}, of ${amount(row.largest_value)}.`
          : standing(row),
      headings: {
        ...naming,
        unexpected: `Unexpected ${value}`,
        test_value: `${value} where it holds`,
        control_value: `${value} elsewhere`,
      },
      sentence: (row) =>
        `${inWords(row.left)} had ${amount(row.test_value)} of ${value} where ${quoted} holds, ` +
        `and ${amount(row.control_value)} elsewhere. ` +
        `That is ${amount(Math.abs(row.unexpected))} ${row.unexpected < 0 ? "less" : "more"} ` +
        `than if it had moved as everything else did.`,
      compare: (row) => ({
        found: ["Where it holds", row.test_value],
        against: ["Expected there", row.test_value - row.unexpected],
        format: amount,
      }),
    };
  }
  const figure = isRate ? `rate of ${quoted}` : `mean ${target}`;
  return {
    ...shared,
    lead: `What raises or lowers the ${figure}, against ${comparable}.${beyond}`,
    headings: {
      ...naming,
      mean: capital(figure),
      baseline_mean: `In ${comparable}`,
      overall_mean: "Overall",
      impact: "Impact on the total",
    },
    sentence: (row) =>
      `In ${holders(row)}, the ${figure} is ${format(row.mean)}, against ` +
      `${format(row.baseline_mean)} in ${comparable}.`,
    compare: (row) => ({
      found: [`These ${baskets}`, row.mean],
      against: [capital(comparable), row.baseline_mean],
      format,
    }),
  };
}
