// A view for each stored table, in the order of the tabs. The file of each kind of table gives a
// function from the run's words and the table to what is particular to it:
//   title, lead, noun   its tab, its opening line, and what a row is called
//   headings            the columns to list, if the table has them, with their headings
//   needs               the columns without which it is only a plain table
//   subsets             buttons above the list: a name, a test of a row, and perhaps an order
//   noFindings          what to say if the first subset is empty
//   note                a few words on a row, such as how far to trust it
//   cell                a cell's text, where it is not the usual
//   figures             the figures that open the view, in place of N and the threshold
//   whyEmpty            why the table is empty, if the run does not say
//   sentence, compare   a row in words, and as two rates for a picture
//   tally, groupBy      the title of a chart of counts, and what to count rows by
//   Above, Picture, Below, Page   components, for anything more
import { tableOf, tables } from "data";
import { heading } from "format";
import { d3 } from "ui";
import { changes } from "views/changes";
import { drivers } from "views/drivers";
import * as lists from "views/lists";
import { profile } from "views/profile";
import * as rules from "views/rules";
import { runsView } from "views/runs";
import { sequence_rules } from "views/sequences";
import * as validation from "views/validation";
import { wordsOf } from "words";

const KINDS = { ...rules, ...validation, ...lists, changes, drivers, profile, sequence_rules };
const ORDER = `rules related negative_pairs sequence_rules drivers changes validation evaluation
  recommendations matches negative_rules sequences itemsets negative_itemsets items best_sellers
  segments profile`.split(/\s+/);

function viewOf(table) {
  const words = wordsOf(table.run);
  const whole = KINDS[table.kind](words, table);
  const lacking = (whole.needs ?? []).filter((name) => !table.column(name));
  const { title, lead, noun } = whole;
  const view = lacking.length ? { title, lead, noun } : whole;
  const listed = lacking.length
    ? table.columns
    : Object.keys(whole.headings).map((name) => table.column(name));
  const { value, rank_by } = words.options;
  const extras = table.columns.filter(
    ({ name, isExtra }) => isExtra || (name === "excess_value" && rank_by === "value"),
  );
  // Beside more columns, the names need the room of one that says little.
  const isCrowded = extras.length > 0 && table.sides.length === 2 && !lacking.length;
  const columns = [...new Set([...table.leading, ...listed, ...extras])].filter(
    (column) => column && !(isCrowded && column.name === "support"),
  );
  const common = {
    f10: "Left side only",
    f01: "Right side only",
    f00: "Neither side",
    customer_count: "Known customers",
    ...(value && {
      value,
      basket_value: `${value} of whole ${words.baskets}`,
      excess_value: `${value} beyond chance`,
    }),
  };
  const own = (name) => whole.headings[name] ?? common[name] ?? heading(name);
  const headings = table.columns.map(({ name, isLeading }) => [name, isLeading ? name : own(name)]);
  const isTwin = tables.some((other) => other !== table && other.kind === table.kind);
  return {
    ...view,
    table,
    words,
    lacking,
    id: isTwin ? table.title : table.kind,
    title: isTwin ? `${title} (${table.run.verb})` : title,
    columns,
    headings: Object.fromEntries(headings),
  };
}

// A run of negative that found no pair opens on its rules.
const placeOf = ({ kind, total }) =>
  kind === "negative_pairs" && !total && tableOf("negative_rules")
    ? ORDER.indexOf("negative_rules") + 0.5
    : ORDER.indexOf(kind);

export const views = [...d3.sort(tables, placeOf).map(viewOf), runsView];
