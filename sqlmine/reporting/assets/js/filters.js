// The controls of the selection.
import { labels, segments } from "data";
import { counted, isShare } from "format";
import { rangeText } from "limits";
import { columnsOf, isDirected } from "query";
import { search } from "search";
import { narrowing, select, typed } from "selection";
import { MeasureChoice } from "table";
import { html } from "ui";
import { ITEM, searched } from "words";

const MOST_MATCHES = 8;

export function Filters({ view, selection }) {
  const { table } = view;
  const keys = table.leading.map(({ name }) => name).filter((name) => !segments.has(name));
  const product = selection.get("product") ?? "";
  const entries = narrowing(selection);
  return html`
    <div class="filters" role="search">
      ${
        labels.length > 0 &&
        html`
        <label class="wide">
          <span>Find any ${ITEM}${searched.length > 0 && ` by ${searched.join(" or ")}`}</span>
          <input id="product" type="search" autocomplete="off" value=${product}
            onInput=${typed("product")} />
        </label>`
      }
      ${product && isDirected(table) && html`<${SideChoice} view=${view} selection=${selection} />`}
      ${[...segments].map(
        ([name, values]) =>
          html`<${Segment} key=${name} name=${name} values=${values} selection=${selection} />`,
      )}
      ${keys.map(
        (name) => html`
        <label key=${name}><span>${name}</span>
          <input type="search" value=${selection.get(`by.${name}`) ?? ""}
            onInput=${typed(`by.${name}`)} />
        </label>`,
      )}
      <${Ranges} key="ranges" view=${view} selection=${selection} />
      ${
        entries.length > 0 &&
        html`<button class="plain" onClick=${(event) => clear(event, entries)}>Clear all</button>`
      }
      <${Chips} entries=${entries} keys=${keys} />
      ${product && html`<${Matches} text=${product} />`}
    </div>`;
}

/** Removes entries of the selection. The button goes with them, so the focus moves. */
function clear(event, entries) {
  event.target.closest(".filters").querySelector("input, select, summary")?.focus();
  select(Object.fromEntries(entries.map(([key]) => [key, null])));
}

function SideChoice({ view, selection }) {
  const [left, right] = view.table.sides.map(({ name }) => view.headings[name]);
  return html`
    <label><span>Side</span>
      <select id="side" value=${selection.get("side") ?? ""}
        onChange=${(event) => select({ side: event.target.value || null })}>
        <option value="">Either side</option>
        <option value="left">Left: ${left}</option>
        <option value="right">Right: ${right}</option>
      </select>
    </label>`;
}

function Segment({ name, values, selection }) {
  const chosen = selection.get(`by.${name}`) ?? "";
  const options = !chosen || values.includes(chosen) ? values : [chosen, ...values];
  return html`
    <label><span>${name}</span>
      <select class="segment" value=${chosen}
        onChange=${(event) => select({ [`by.${name}`]: event.target.value || null })}>
        <option value="">All ${values.length}</option>
        ${options.map((value) => html`<option value=${value}>${value}</option>`)}
      </select>
    </label>`;
}

function Ranges({ view, selection }) {
  const measures = columnsOf(view, selection).filter((c) => c.isNumber && c.name !== "rank");
  const field = (name, end, words) => html`
    <input type="number" step="any" name=${`${end}.${name}`} placeholder=${words}
      aria-label=${`${view.headings[name]}, ${words}`}
      value=${selection.get(`${end}.${name}`) ?? ""}
        onInput=${(event) => event.target.validity.badInput || typed(`${end}.${name}`)(event)} />`;
  return (
    measures.length > 0 &&
    html`
    <details class="ranges">
      <summary>Ranges</summary>
      <div>
        ${measures.map(
          ({ name }) => html`
          <p key=${name}>
            <span>${view.headings[name]}${isShare(name) && ", %"}</span>
            ${field(name, "min", "at least")}${field(name, "max", "at most")}
          </p>`,
        )}
        <${MeasureChoice} key="choice" view=${view} selection=${selection} />
      </div>
    </details>`
  );
}

/** What narrows the page, where no control is in sight to say so. */
function Chips({ entries, keys }) {
  const chips = entries.flatMap(([key, value]) => {
    const [, kind, name] = key.match(/^(by|min|max)\.(.*)/s) ?? [];
    if (kind === "by")
      return segments.has(name) || keys.includes(name) ? [] : [[key, `${name}: ${value}`]];
    return kind ? [[key, rangeText(key, value)]] : [];
  });
  return (
    chips.length > 0 &&
    html`
    <p class="chips">
      ${chips.map(
        ([key, text]) => html`
        <button aria-label=${`Remove ${text}`} onClick=${(event) => clear(event, [[key]])}>
          ✕ ${text}</button>`,
      )}
    </p>`
  );
}

function Matches({ text }) {
  const { found, others } = search(text);
  const offered = found.length > 1 ? found : others;
  if (!found.length) {
    return html`<p class="chips" role="status">No ${ITEM} on this page has that name or code. One
      that is too rare for the run's threshold is not here.</p>`;
  }
  const choose = (item) => {
    document.getElementById("product").focus();
    select({ product: labels[item] });
  };
  return (
    offered.length > 0 &&
    html`
    <p class="chips" role="status">
      <span>${found.length > 1 ? `${counted(found.length, ITEM)} match:` : "Also:"}</span>
      ${offered
        .slice(0, MOST_MATCHES)
        .map(
          (item) => html`<button onClick=${() => choose(item)}><bdi>${labels[item]}</bdi></button>`,
        )}
      ${offered.length > MOST_MATCHES && html`<span>and ${offered.length - MOST_MATCHES} more</span>`}
    </p>`
  );
}
