// Every rule of the selection as a dot: its count against its lift. The shortlist's dots are large.
import { number, times } from "format";
import { nameOf, open } from "names";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { d3, html, useSize } from "ui";

const MARGIN = { left: 48, right: 16, top: 12, bottom: 28 };
const [RADIUS, REACH] = [5, 12]; // Of a large dot; of a click beside any dot.
const PAUSE = 200; // Milliseconds. The dots wait for typing to pause, so that the list need not.

function axis(values, range) {
  const [low, high] = d3.extent(values);
  const scale = d3.scaleLog([low / 1.1, high * 1.1], range);
  const count = Math.max(Math.abs(range[1] - range[0]) / 60, 3);
  const isLabelled = scale.tickFormat(count);
  const ticks = scale.ticks(count).filter((tick) => isLabelled(tick));
  return [scale, ticks.length > 1.5 * count ? ticks.filter((_, at) => at % 2 === 0) : ticks];
}

/** Reads whole columns, since going through each of very many rows is slow. */
function layOut(rules, measure, { width, height }) {
  const [counts, lifts, ranks] = ["count", measure, "rank"].map(
    (name) => rules[0]?.table.column(name)?.cells,
  );
  const drawn = rules.filter(({ index: at }) => counts[at] && lifts[at] && lifts[at] < Infinity);
  const ends = (cells) => d3.extent(drawn, ({ index }) => cells[index]);
  const [x, xTicks] = axis(ends(counts), [MARGIN.left, width - MARGIN.right]);
  const [y, yTicks] = axis([1, ...ends(lifts)], [height - MARGIN.bottom, MARGIN.top]);
  const dots = drawn.map((rule) => ({ rule, x: x(counts[rule.index]), y: y(lifts[rule.index]) }));
  return { x, y, xTicks, yTicks, dots, large: dots.filter(({ rule }) => ranks?.[rule.index]) };
}

/** A large dot wins over the small ones that it covers. */
function dotAt({ dots, large }, event) {
  const [x, y] = d3.pointer(event);
  const distance = (dot) => Math.hypot(dot.x - x, dot.y - y);
  const nearest = (among, reach) =>
    [d3.least(among, distance)].find((dot) => dot && distance(dot) <= reach);
  return nearest(large, RADIUS + 1) ?? nearest(dots, REACH);
}

function paint(canvas, dots, { width, height }) {
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.fillStyle = "#7b8fa199";
  const size = dots.length > 2000 ? 2 : 4;
  const painted = new Set();
  for (const { x, y } of dots) {
    const pixel = Math.round(x) * 4096 + Math.round(y);
    if (!painted.has(pixel)) pen.fillRect(x - size / 2, y - size / 2, size, size);
    painted.add(pixel);
  }
}

export function Scatter({ rules, measure, xTitle, yTitle, note }) {
  const [frame, size] = useSize();
  const canvas = useRef();
  const [drawn, draw] = useState(rules);
  useEffect(() => {
    const timer = setTimeout(() => draw(rules), PAUSE);
    return () => clearTimeout(timer);
  }, [rules]);
  const plot = useMemo(() => layOut(size.width ? drawn : [], measure, size), [drawn, size]);
  const [hovered, hover] = useState();
  useEffect(() => {
    hover(undefined);
    paint(canvas.current, plot.dots, size);
  }, [plot]);
  const { x, y } = plot;
  const tip = (rule) =>
    [nameOf(rule), times(rule[measure]), note?.(rule)].filter(Boolean).join(" · ");
  const choose = (event) => [dotAt(plot, event)].forEach((dot) => dot && open(dot.rule));
  return html`
    <p class="axis">↑ ${yTitle}</p>
    <div class="scatter" ref=${frame} aria-busy=${drawn !== rules}>
      <canvas ref=${canvas} aria-hidden="true" />
      <svg role="img" aria-label=${`${yTitle} against ${xTitle}. The table has the same rules.`}
        class=${hovered ? "pointing" : ""}
        onClick=${choose} onMouseMove=${(event) => hover(dotAt(plot, event))}
          onMouseLeave=${() => hover(undefined)}>
        ${
          plot.dots.length > 0 &&
          html`
          ${plot.xTicks
            .filter(Number.isInteger)
            .map(
              (tick) =>
                html`<text x=${x(tick)} y=${size.height - 8} text-anchor="middle">${number(tick)}</text>`,
            )}
          ${plot.yTicks.map(
            (tick) => html`
            <line x1=${MARGIN.left} x2="100%" y1=${y(tick)} y2=${y(tick)} />
            <text x=${MARGIN.left - 8} y=${y(tick) + 4} text-anchor="end">
              ${d3.format(",~g")(tick)}×</text>`,
          )}
          <line class="chance" x1=${MARGIN.left} x2="100%" y1=${y(1)} y2=${y(1)} />
          <text x="100%" y=${y(1) - 5} text-anchor="end">chance</text>`
        }
        ${plot.large.map((dot) => html`<circle class="dot" cx=${dot.x} cy=${dot.y} r=${RADIUS} />`)}
        ${hovered && html`<circle class="ring" cx=${hovered.x} cy=${hovered.y} r=${RADIUS + 3} />`}
      </svg>
      ${hovered && html`<p class="tip">${tip(hovered.rule)}</p>`}
    </div>
    <p class="axis across">${xTitle} →</p>`;
}
