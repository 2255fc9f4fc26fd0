// Items and patterns, named on the page.
import { itemText, itemsOf, keyOf, labels, sideText } from "data";
import { isDirected } from "query";
import { select } from "selection";
import { html } from "ui";
import { whereOf } from "words";

export const open = (row) => select({ row: keyOf(row) });

function showProduct(item) {
  select({ view: null, product: labels[item], side: null });
  scrollTo(0, 0);
  // The button goes with the view that it was in, and an open dialog has yet to give up the focus.
  requestAnimationFrame(() => document.querySelector("main").focus({ preventScroll: true }));
}

/** An item that leads to its own view. */
export const Product = ({ item }) => html`
  <button class="product" onClick=${() => showProduct(itemsOf([[item]])[0])}>
    <bdi>${itemText(item)}</bdi></button>`;

const between = (parts, joint) =>
  parts.flatMap((part, at) => (at ? [html`<span class="joint">${joint}</span>`, part] : [part]));

const Side = ({ side }) =>
  between(
    side.map((element) =>
      between(
        element.map((item) => html`<${Product} item=${item} />`),
        " + ",
      ),
    ),
    ", then ",
  );

const jointOf = (row) => (isDirected(row.table) ? " → " : " or ");
const sidesOf = (row) => [row.left, row.right].filter((side) => side?.length);

/** A row's items, each of which leads to its own view. */
export const Pattern = ({ row }) =>
  between(
    sidesOf(row).map((side) => html`<${Side} side=${side} />`),
    jointOf(row),
  );

export const nameOf = (row) =>
  sidesOf(row)
    .map((side) => sideText(side))
    .join(jointOf(row)) || whereOf(row);

/** A row's name, which opens the row. */
export const RowButton = ({ row, children }) => html`
  <button class="name" aria-haspopup="dialog" onClick=${() => open(row)}>
    <bdi>${children ?? nameOf(row)}</bdi></button>`;

export const Where = ({ row }) =>
  row.table.leading.length > 0 && html`<p class="where">${whereOf(row)}</p>`;

/** A few words on a row. Those that cast doubt on it stand out. */
export const Note = ({ text }) =>
  text &&
  html`<p class=${/^May be chance|^May rest on one |^Not confirmed|only if/.test(text) ? "note doubt" : "note"}>${text}</p>`;
