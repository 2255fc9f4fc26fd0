// How numbers and cells read.
import { sideText } from "data";
import { d3 } from "ui";

const [whole, twoPlaces, onePlace] = [",.0f", ",.2f", ",.1f"].map(d3.format);
const [small, tiny] = [".3~r", ".3~g"].map(d3.format);

export const isShare = (name) =>
  /^(old_|new_|mined_|best_seller_)?(support|confidence|hit_rate|follow_rate|served)$/.test(name);

export function number(value) {
  if (value === null || value === undefined || Number.isNaN(value)) return "";
  const size = Math.abs(value);
  if (size === Infinity) return value > 0 ? "∞" : "−∞";
  if (size >= 1e15 || (value && size < 1e-4)) return tiny(value);
  if (Number.isInteger(value)) return whole(value);
  return size >= 1 ? twoPlaces(value) : small(value);
}

/** A share never rounds to all or nothing. */
export function percent(share) {
  if (!Number.isFinite(share)) return "";
  if (share > 0.9995 && share < 1) return ">99.9%";
  return `${share && share < 0.01 ? d3.format(".2~r")(100 * share) : onePlace(100 * share)}%`;
}

export const amount = (total) => (Number.isFinite(total) ? twoPlaces(total) : "");
export const times = (ratio) =>
  ratio === null ? "" : `${ratio >= 2 && ratio < Infinity ? onePlace(ratio) : number(ratio)}×`;
export const about = (count) => (count >= 10 ? whole(count) : number(Number(count.toPrecision(2))));
export const plural = (noun) =>
  noun.replace(/([^aeiou])y$/, "$1ie").replace(/(s|x|ch|sh)$/, "$1e") + "s";
export const counted = (count, noun) =>
  `${d3.format(",~f")(count)} ${count === 1 ? noun : plural(noun)}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const heading = (name) => capital(name.replaceAll("_", " "));

export function cellText(column, index) {
  const value = column.value(index);
  if (value === null) return "";
  if (column.type === "side") return sideText(value);
  if (column.type === "flag") return value ? "yes" : "no";
  if (!column.isNumber) return [value].flat().join(", ");
  if (isShare(column.name)) return percent(value);
  return /lift$|(?<!p_)value$|^unexpected$/.test(column.name) && Number.isInteger(value)
    ? twoPlaces(value)
    : number(value);
}
