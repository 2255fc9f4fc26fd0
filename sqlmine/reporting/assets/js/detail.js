// One row, in a dialog: its sentence, its counts and every other column.
import { Rates } from "charts/bars";
import { sideText } from "data";
import { cellText, heading, number } from "format";
import { Pattern, Where } from "names";
import { useLayoutEffect, useRef } from "preact/hooks";
import { select } from "selection";
import { html } from "ui";

export function Detail({ view, row }) {
  const dialog = useRef();
  useLayoutEffect(() => {
    const element = dialog.current;
    element.showModal();
    return () => element.close(); // Which gives the focus back.
  }, []);
  const close = () => dialog.current.close();
  const onClose = (event) => event.target.isConnected && select({ row: null });
  const facts = view.table.columns.filter(
    (column) =>
      column.type !== "side" &&
      !column.isLeading &&
      !/^(f[01]{2}|histogram.*|[a-z]+_label)$/.test(column.name),
  );
  return html`
    <dialog ref=${dialog} aria-labelledby="detail" onClose=${onClose}
      onClick=${(event) => event.target === dialog.current && close()}>
      <div>
        <button class="plain close" onClick=${close}>Close</button>
        <${Where} row=${row} />
        <h2 id="detail">
          ${row.left ? html`<${Pattern} row=${row} />` : (view.name?.(row) ?? view.title)}</h2>
        ${view.sentence && html`<p class="sentence">${view.sentence(row)} ${view.note?.(row)}</p>`}
        ${view.compare && html`<${Rates} ...${view.compare(row)} />`}
        ${
          ["count", "f10", "f01", "f00"].every((cell) => row[cell] >= 0) &&
          row.right &&
          html`<${Contingency} view=${view} row=${row} />`
        }
        <dl class="measures">
          ${facts
            .map((column) => [column, view.cell?.(row, column.name) ?? cellText(column, row.index)])
            .map(
              ([column, text]) =>
                text &&
                html`
            <div><dt title=${column.help}>
              ${view.headings[column.name] ?? heading(column.name)}</dt><dd>${text}</dd></div>`,
            )}
        </dl>
      </div>
    </dialog>`;
}

function Contingency({ view, row: { left, right, count: f11, f10, f01, f00 } }) {
  const line = (name, yes, no) => html`
    <tr><th scope="row">
      ${name}</th>${[yes, no, yes + no].map((count) => html`<td>${number(count)}</td>`)}</tr>`;
  return html`
    <table class="contingency">
      <thead><tr>
        ${[heading(view.words.baskets), `With ${sideText(right)}`, "The rest", "All"].map(
          (name) => html`<th scope="col">${name}</th>`,
        )}</tr></thead>
      <tbody>${line(`With ${sideText(left)}`, f11, f10)}
        ${line("The rest", f01, f00)}${line("All", f11 + f01, f10 + f00)}</tbody>
    </table>`;
}
