// Where the tables came from: each run's source, options and remarks.
import { tables } from "data";
import { counted } from "format";
import { d3, html, withCode } from "ui";

export const runsView = { id: "runs", title: "How this was made", Page: Runs };

function Runs() {
  return d3
    .groups(
      tables.filter(({ run }) => run.verb),
      ({ run }) => run,
    )
    .map(([run, written]) => {
      const facts = {
        Source: run.source + (run.rows_read ? ` (${counted(run.rows_read, "row")})` : ""),
        Skipped: Object.entries(run.skipped)
          .map(([why, rows]) => `${counted(rows, "row")} ${why}`)
          .join("; "),
        Options: Object.entries(run.options)
          .map(([option, value]) => `${option} = ${JSON.stringify(value)}`)
          .join(", "),
        Remarks: run.notes.join(" "),
        Tables: written.map(({ title }) => title).join(", "),
        Run:
          `${run.began}, in ${run.seconds.toFixed(1)} s` +
          (run.algorithm ? ` by ${run.algorithm}` : ""),
        Versions: `sqlmine ${run.sqlmine_version}, DuckDB ${run.duckdb_version}`,
      };
      return html`
      <section>
        <h2>sqlmine ${run.verb}</h2>
        <dl class="made">${Object.entries(facts).map(
          ([name, text]) => text && html`<dt>${name}</dt><dd>${withCode(text)}</dd>`,
        )}</dl>
      </section>`;
    });
}
