// Which items does a search name?
import { codes, labels } from "data";

const fold = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/\s+/g, " ").trim();
// A script that puts no spaces between its words is searched letter by letter.
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]+/gu;
const wordsOf = (text) => text.match(WORD) ?? [];

const items = labels.map((label, number) => {
  const names = [label, codes[number] ?? label];
  const folded = names.map(fold);
  return { number, names, folded, words: folded.flatMap(wordsOf) };
});

/**
 * `found` are the items of exactly that name or code. If there are none, they are those in which
 * each word of the search starts a word. `others` are the rest of those.
 */
function look(text) {
  const folded = fold(text);
  const words = wordsOf(folded);
  const numbers = (test) => items.filter(test).map((item) => item.number);
  const starts = (item) =>
    words.every((start) => item.words.some((word) => word.startsWith(start)));
  const alike = numbers((item) => (words.length ? starts(item) : item.folded[0].includes(folded)));
  const exact = [
    numbers((item) => item.names[0] === text),
    numbers((item) => item.names[1] === text),
    numbers((item) => item.folded.includes(folded)),
  ].find((each) => each.length);
  return { found: exact ?? alike, others: exact ? alike.filter((n) => !exact.includes(n)) : [] };
}

let latest = {}; // Every table asks for the same search.

export function search(text) {
  if (latest.text !== text) latest = { text, ...look(text) };
  return latest;
}
