// A view's rows: a page of them at a time, with buttons to choose a subset, sort and download.
import { download } from "download";
import { cellText, counted, number } from "format";
import { Note, RowButton, open } from "names";
import { columnsOf, omitted, only, selected } from "query";
import { select } from "selection";
import { Notice, html } from "ui";

const PAGE = 20;

export function Subsets({ listed }) {
  return (
    listed.groups.length > 1 &&
    html`
    <div class="subsets" role="group" aria-label="Rows to list">
      ${listed.groups.map(
        ({ name, rows }) => html`
        <button aria-pressed=${name === listed.group.name} onClick=${() => select({ rows: name })}>
          ${name} <span>${number(rows.length)}</span>
        </button>`,
      )}
    </div>`
  );
}

/** Says so, if the selection may have rows that the page had no room for. */
export function Incomplete({ table, selection }) {
  if (!omitted(table, selection)) return null;
  const inSegment = only(selection, table.omitted[0][0].length ? /^by\./ : /^$/);
  const held = selected(table, inSegment).length;
  return html`
    <${Notice}>
      This page holds ${number(held)} of the ${number(held + omitted(table, inSegment))} rows${
        held < table.length && " of this segment"
      }, so a search, sort, range or count here may miss some. The table ${table.title} has them all.
    <//>`;
}

/** Adds any other measure to the list and to the ranges. */
export function MeasureChoice({ view: { table, columns, headings }, selection }) {
  const others = table.columns.filter((column) => column.isNumber && !columns.includes(column));
  const chosen = others.find(({ name }) => name === selection.get("measure"));
  return (
    others.length > 0 &&
    html`
    <select class="measure" aria-label="Add a measure" value=${chosen?.name ?? ""}
      onChange=${(event) => select({ measure: event.target.value || null })}>
      <option value="">${chosen ? "No added measure" : "Add a measure"}</option>
      ${others.map(({ name }) => html`<option value=${name}>${headings[name]}</option>`)}
    </select>`
  );
}

export function Table({ view, listed, selection }) {
  const { rows } = listed;
  const last = Math.max(Math.ceil(rows.length / PAGE), 1);
  const page = Math.min(Math.max(parseInt(selection.get("page")) || 1, 1), last);
  const start = (page - 1) * PAGE;
  const shown = rows.slice(start, start + PAGE);
  const span = `${number(start + 1)}–${number(start + shown.length)}`;
  const columns = columnsOf(view, selection);
  // A button that is `disabled` would lose the focus.
  const turn = (words, to) => html`
    <button class="plain" aria-disabled=${to < 1 || to > last}
      onClick=${() => to >= 1 && to <= last && select({ page: to })}>${words}</button>`;
  return html`
    <div class="listing" id="listing" tabindex="-1">
      ${
        listed.group.name !== "Shortlist" &&
        html`<${Incomplete} table=${view.table} selection=${selection} />`
      }
      <div class="pager">
        <p role="status">
          ${rows.length ? `${span} of ${counted(rows.length, view.noun)}` : nothing(view, listed)}
        </p>
        ${turn("Previous", page - 1)} ${turn("Next", page + 1)}
        <button class="plain" onClick=${() => download(view, rows)}>Download CSV</button>
        <${MeasureChoice} view=${view} selection=${selection} />
      </div>
      <div class="scrolls">
        <table aria-label=${view.title}>
          <thead><tr>
            ${columns.map(
              (column) =>
                html`<${Heading} key=${column.name} view=${view} column=${column}
              order=${listed.order} />`,
            )}
          </tr></thead>
          <tbody>${shown.map(
            (row) => html`<${Row} key=${row.index} view=${view} row=${row} columns=${columns} />`,
          )}</tbody>
        </table>
      </div>
    </div>`;
}

function nothing(view, { group, groups }) {
  const others = groups.at(-1).rows.length;
  return others
    ? `None under ${group.name}, but ${counted(others, view.noun)} under All.`
    : `No ${view.noun} fits this selection.`;
}

function Heading({ view, column, order }) {
  const { name, isNumber } = column;
  const [first, second] = isNumber && name !== "rank" ? [`-${name}`, name] : [name, `-${name}`];
  const direction = { [name]: "ascending", [`-${name}`]: "descending" };
  return html`
    <th scope="col" class=${isNumber ? "number" : ""}
      aria-sort=${Object.hasOwn(direction, order) ? direction[order] : undefined}>
      <button data-column=${name} title=${column.help || undefined}
        onClick=${() => select({ sort: order === first ? second : first })}>
        ${view.headings[name]}
      </button>
    </th>`;
}

/** A row's note is under its name, so that whoever sees the one sees the other. */
function Row({ view, row, columns }) {
  const sides = columns.filter((c) => c.type === "side" && c.value(row.index).length);
  const naming = sides[0] ?? columns[0];
  // A click that ends a drag has selected some text to copy.
  const onClick = (event) => event.target.closest("button") || String(getSelection()) || open(row);
  return html`
    <tr onClick=${onClick}>
      ${columns.map((column) => {
        const text = view.cell?.(row, column.name) ?? cellText(column, row.index);
        return html`
          <td class=${column.isNumber ? "number" : column.type}
            data-heading=${view.headings[column.name]}>
            ${
              column === naming
                ? html`<${RowButton} row=${row}>${text}<//>`
                : text && html`<bdi>${text}</bdi>`
            }
            ${column === (sides.at(-1) ?? naming) && html`<${Note} text=${view.note?.(row)} />`}
          </td>`;
      })}
    </tr>`;
}
