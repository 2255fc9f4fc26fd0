// The page: a header, a tab for each view, the selection's controls, and the chosen view.
import { Comparisons, Tally } from "charts/bars";
import { contents, rowOf } from "data";
import { Detail } from "detail";
import { Filters } from "filters";
import { number } from "format";
import { Product } from "names";
import { Overview } from "overview";
import { render } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { ProductView } from "product";
import { chosenItems, listing, selected } from "query";
import { addressWith, narrowing, useSelection } from "selection";
import { Subsets, Table } from "table";
import { html } from "ui";
import { views } from "views/index";

function App() {
  const selection = useSelection();
  const view = views.find(({ id }) => id === selection.get("view")) ?? views[0];
  const key = selection.get("row");
  const row = useMemo(() => key && rowOf(key), [key]);
  const rowView = row && views.find(({ table }) => table === row.table);
  useEffect(() => {
    const tab = document.querySelector("[aria-current]"); // On a phone, the tabs scroll.
    tab.parentNode.scrollLeft = tab.offsetLeft - innerWidth / 3;
  }, [view]);
  return html`
    <header>
      ${
        !view.Page &&
        html`<button class="skip plain"
        onClick=${() => document.getElementById("listing")?.focus()}>Skip to the table</button>`
      }
      <h1><bdi>${contents.title}</bdi> <small>sqlmine report</small></h1>
      <nav aria-label="Results">
        ${views.map(
          (each) => html`
          <a href=${addressWith({ view: each.id })} aria-current=${each === view ? "page" : undefined}>
            ${each.title} ${
              !each.Page &&
              narrowing(selection).length > 0 &&
              html`<span>${number(selected(each.table, selection).length)}</span>`
            }
          </a>`,
        )}
      </nav>
    </header>
    <main tabindex="-1">
      ${
        view.Page
          ? html`<${view.Page} view=${view} selection=${selection} />`
          : html`<${Result} view=${view} selection=${selection} />`
      }
    </main>
    ${rowView && html`<${Detail} key=${key} view=${rowView} row=${row} />`}`;
}

function Result({ view, selection }) {
  const listed = listing(view, selection);
  const items = chosenItems(selection);
  const item = items?.length === 1 ? items[0] : undefined;
  const shared = { view, listed, selection };
  const Picture = view.Picture ?? (view.compare ? Comparisons : view.tally && Tally);
  return html`
    <${Filters} ...${shared} />
    ${
      item !== undefined &&
      (view === views[0]
        ? html`<${ProductView} item=${item} selection=${selection} />`
        : html`<p class="lead">See all about <${Product} item=${item} />.</p>`)
    }
    <${Overview} ...${shared} />
    ${
      view.table.total > 0 &&
      html`
      ${view.Above && html`<${view.Above} ...${shared} isOfProduct=${item !== undefined} />`}
      <section>
        <${Subsets} listed=${listed} />
        ${Picture && html`<${Picture} ...${shared} />`}
        <${Table} ...${shared} />
      </section>
      ${view.Below && html`<${view.Below} ...${shared} />`}`
    }`;
}

render(html`<${App} />`, document.getElementById("app"));
