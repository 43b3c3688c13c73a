// A chart with its title and the buttons that save it, and what all charts are drawn with.
//
// A chart is a function from a width to { height, shapes }. Its colours are attributes, and not
// rules of the page's style, so a saved file looks the same anywhere.
import { button, element, note, shape, showProblem } from "../ui/dom.js";
import { number } from "../ui/format.js";
import { fileName, saveFile } from "../ui/saving.js";
import { state } from "../ui/state.js";
import { titleLine } from "../ui/table.js";

export const [ACCENT, SECOND, GREY] = ["#c2571a", "#2f7fb8", "#8a8a8a"];
export const LETTER = 7; // About the width of one, in pixels.
const [PAPER_WIDTH, WIDEST] = [680, 1100];
const PNG = { scale: 4, mostPixels: 16000 };

export const label = (x, y, text, anchor = "start", more = {}) =>
  shape("text", { x, y, "text-anchor": anchor, fill: "currentColor", ...more }, text);
export const line = (x1, y1, x2, y2, more) => shape("line", { x1, y1, x2, y2, ...more });
export const gridLine = (...ends) => line(...ends, { stroke: GREY, opacity: 0.3 });
export const tooltip = (text) => shape("title", {}, text);

/** An axis with round ticks that holds the values, drawn between two places. */
export function axis(values, from, to, most = 5) {
  const known = values.filter((value) => value != null);
  const lowest = known.reduce((a, b) => Math.min(a, b), known[0] ?? 0);
  const highest = known.reduce((a, b) => Math.max(a, b), lowest);
  const extent = highest - lowest || 1;
  const power = 10 ** Math.floor(Math.log10(extent / most));
  const step = power * [1, 2, 5, 10].find((times) => most * times * power >= extent);
  const first = Math.floor(lowest / step);
  const last = Math.max(first + 1, Math.ceil(highest / step));
  const digits = Math.max(0, -Math.floor(Math.log10(step)));
  return {
    at: (value) => from + ((to - from) * (value / step - first)) / (last - first),
    ticks: Array.from({ length: last - first + 1 }, (_, n) => (first + n) * step),
    name: (tick) => number(tick, digits),
  };
}

function drawn(chart, title, width, forFile) {
  const { height, shapes, width: needed = width } = chart(width, forFile);
  return shape(
    "svg",
    {
      viewBox: `0 0 ${needed} ${height}`,
      width: needed,
      height,
      role: "group",
      "aria-label": title,
      "font-family": "Helvetica, Arial, sans-serif",
      "font-size": 12,
      color: forFile && "#1c1c1c",
    },
    forFile && shape("rect", { width: needed, height, fill: "#fff" }),
    shapes,
  );
}

function svgFile(chart, title) {
  const svg = drawn(chart, title, PAPER_WIDTH, true);
  for (const link of svg.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

async function savePng(chart, title) {
  const image = element("img", { src: URL.createObjectURL(svgFile(chart, title)) });
  await image.decode();
  const scale = Math.min(PNG.scale, PNG.mostPixels / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((side) => Math.round(scale * side));
  const canvas = element("canvas", { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  URL.revokeObjectURL(image.src);
  canvas.toBlob((png) => {
    if (png) saveFile(`${fileName(title)}.png`, png);
    else showProblem("This chart is too large for a PNG file. Save it as SVG.");
  });
}

export function imageButtons(id, title, chart) {
  const saveSvg = () => saveFile(`${fileName(title)}.svg`, svgFile(chart, title));
  const more = (kind) => ({ class: "quiet", "aria-label": `Save ${kind}: ${title}` });
  return [
    button(`${id}-svg`, "Save SVG", saveSvg, more("SVG")),
    button(`${id}-png`, "Save PNG", () => savePng(chart, title), more("PNG")),
  ];
}

export function figure({ id, title, chart, caption, tools }) {
  const room = document.querySelector("main").clientWidth;
  const width = state.printing ? PAPER_WIDTH : Math.min(room, WIDEST);
  return element(
    "figure",
    { id },
    titleLine(title, tools, imageButtons(id, title, chart)),
    caption && note(caption),
    drawn(chart, title, width, false),
  );
}
