// The libraries. Preact sets every value in an html`` template as text, never as markup.
import "d3";
import htm from "htm";
import { h } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

export const { d3 } = globalThis;
export const html = htm.bind(h);

/** A ref to give an element, and that element's size in pixels, kept current. */
export function useSize() {
  const ref = useRef();
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setSize(contentRect));
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, size];
}

/** A sentence of sqlmine's, which has options in backticks. */
export const withCode = (text) =>
  text.split(/`(\w+)`/).map((part, at) => (at % 2 ? html`<code>${part}</code>` : part));

export const Notice = ({ children }) => html`<p class="notice">${children}</p>`;
