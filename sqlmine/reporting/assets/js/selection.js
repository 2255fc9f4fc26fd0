// The one selection that drives the page. It lives in the address, after the #:
//   product, side, by.COLUMN, min.COLUMN, max.COLUMN   narrow every table
//   view, rows, sort, page, measure                    choose what is listed
//   row                                                is the row that is open
import { useEffect, useState } from "preact/hooks";

const NARROWS = /^(product|side|(by|min|max)\..*)$/s;
const current = () => new URLSearchParams(location.hash.slice(1));
let typingIn;

export function useSelection() {
  const [selection, setSelection] = useState(current);
  useEffect(() => {
    const update = () => setSelection(current());
    addEventListener("popstate", update);
    addEventListener("hashchange", update);
    addEventListener("selected", update);
    update();
  }, []);
  return selection;
}

/** The selection's entries that narrow the tables. */
export const narrowing = (selection) => [...selection].filter(([key]) => NARROWS.test(key));

/** The address after these changes, where null removes a key. What they outdate goes too. */
export function addressWith(changes) {
  const next = current();
  const outdated = "row" in changes ? [] : ["row", "page"];
  if ("view" in changes) outdated.push("rows", "sort");
  if ("product" in changes) outdated.push("rows");
  if (changes.product === null) outdated.push("side");
  outdated.forEach((key) => next.delete(key));
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) next.delete(key);
    else next.set(key, value);
  }
  return `#${next}`;
}

/** Each change is a step for Back, but the keystrokes of one entry in a field are one step. */
export function select(changes, field) {
  const step = field && field === typingIn ? "replaceState" : "pushState";
  typingIn = field;
  history[step](null, "", addressWith(changes));
  dispatchEvent(new Event("selected"));
}

const endEntry = () => (typingIn = undefined);
addEventListener("popstate", endEntry);
addEventListener("focusout", endEntry);
addEventListener("keydown", ({ key }) => key === "Enter" && endEntry());

/** A handler for a field whose text is the selection's `key`. */
export const typed = (key) => (event) => select({ [key]: event.target.value || null }, key);
