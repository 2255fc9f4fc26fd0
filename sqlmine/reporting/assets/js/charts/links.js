// Products that go together, in groups. Each is a list of whole names, with an arc for each link.
// No two arcs have their middles in one place, so each can be clicked.

import { times } from "format";
import { Product, nameOf, open } from "names";
import { html, useSize } from "ui";
import { whereOf } from "words";

const [MOST_GROUPS, MOST_LINKS] = [16, 60];
const MOST_ITEMS = 7; // In a group.
const reach = (span) => 6 + 15 * span; // How far an arc stands out, by the rows that it spans.

/** Takes two-item rules, the best first, and passes over any that would overfill a group or the picture. */
export function linkedGroups(rules) {
  const groupOf = new Map();
  const groups = new Set();
  let room = MOST_LINKS;
  for (const rule of rules) {
    if (!room) break;

    const ends = [rule.left[0][0], rule.right[0][0]];
    const joined = [...new Set(ends.map((item) => groupOf.get(item)).filter(Boolean))];
    const items = [...new Set([...joined.flatMap((group) => group.items), ...ends])];
    const links = joined.flatMap((group) => group.links);
    const isDrawn = links.some((link) => ends.every((item) => link.ends.includes(item)));
    if (isDrawn || items.length > MOST_ITEMS || (!joined.length && groups.size === MOST_GROUPS))
      continue;
    const [group = {}, absorbed] = joined;
    groups.delete(absorbed);
    groups.add(Object.assign(group, { items, links: [...links, { rule, ends }] }));
    items.forEach((item) => groupOf.set(item, group));
    room--;
  }
  return [...groups].sort((a, b) => b.items.length - a.items.length);
}

export function Group({ items, links }) {
  const [list, { height }] = useSize();
  const span = ([from, to]) => Math.abs(items.indexOf(from) - items.indexOf(to));
  const width = reach(Math.max(...links.map(({ ends }) => span(ends)))) + 12;
  const y = (item) => ((items.indexOf(item) + 0.5) * height) / items.length;
  const arcs = links.map(({ rule, ends: [from, to] }) => {
    const out = reach(span([from, to]));
    const said = [nameOf(rule), times(rule.adjusted_lift ?? rule.lift), whereOf(rule)];
    const isDown = y(to) > y(from);
    return {
      rule,
      path:
        `M${width - 4},${y(from)} A${out},${Math.abs(y(to) - y(from)) / 2} 0 0 ` +
        `${isDown ? 0 : 1} ${width - 4},${y(to)}`,
      middle: `translate(${width - 4 - out},${(y(from) + y(to)) / 2}) rotate(${isDown ? 0 : 180})`,
      title: html`<title>${said.filter(Boolean).join(" · ")}</title>`,
    };
  });
  return html`
    <div class="group">
      <svg width=${width} height=${height} aria-hidden="true">
        ${arcs.map(
          ({ rule, path, title }) => html`
          <g class="arc" onClick=${() => open(rule)}>
            ${title}<path d=${path} class="reach" />
              <path d=${path} stroke-width=${0.8 + 3 * rule.confidence} />
          </g>`,
        )}
        ${arcs.map(
          ({ rule, middle, title }) => html`
          <g class="arrow" transform=${middle} onClick=${() => open(rule)}>
            ${title}<circle r="9" /><path d="M-5,-4 L5,-4 L0,6 Z" /></g>`,
        )}
        ${items.map((item) => html`<circle class="node" cx=${width - 4} cy=${y(item)} r="3.5" />`)}
      </svg>
      <ul ref=${list}>${items.map((item) => html`<li><${Product} item=${item} /></li>`)}</ul>
    </div>`;
}
