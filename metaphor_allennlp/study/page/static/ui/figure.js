// A chart with its title, and the buttons that save it.
//
// A chart is the name of one of the Vega-Lite descriptions, which the study's own figures use too,
// and the values to fill into it. Its `width`, if it has one, is set here.
import { page } from "../corpus/words.js";
import { button, element, note, showProblem } from "./dom.js";
import { filterNames } from "./filters.js";
import { visible } from "./format.js";
import { fileName, saveFile } from "./saving.js";
import { state } from "./state.js";
import { titleLine } from "./table.js";

const [PAPER_WIDTH, WIDEST, NARROWEST] = [680, 1100, 200];
const PNG = { scale: 4, mostPixels: 16000 };
// The page may not compile code, so Vega interprets its expressions. It logs only errors.
const OPTIONS = { ast: true, renderer: "none", actions: false, tooltip: false, logLevel: 1 };

// `room` is the width on the screen. Without it, the chart is drawn for paper, with no links:
// Vega checks links on a timer, and a browser would print the page before the chart was ready.
async function drawn({ kind, beside = 90, subtitle, ...given }, title, room) {
  const lines = [subtitle, ...filterNames().map((name) => `Filter: ${name}`)].filter(Boolean);
  const width = Math.max(NARROWEST, (room ?? PAPER_WIDTH) - beside);
  const values = { title, subtitle: lines, width, ...given };
  const shown = (_, value) => (typeof value === "string" ? visible(value) : value);
  const filled = (key, part) => {
    if (key === "href" && !room) return undefined;
    return part?.[0] === "$" ? JSON.parse(JSON.stringify(values[part.slice(1)], shown)) : part;
  };
  const spec = JSON.parse(JSON.stringify(page.charts[kind]), filled);
  if (!title) delete spec.title;
  const { view, finalize } = await window.vegaEmbed(element("div"), spec, OPTIONS);
  const source = await view.toSVG();
  finalize();
  return new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
}

async function svgFile(chart, title) {
  const svg = await drawn(chart, title);
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

async function savePng(chart, title) {
  const image = element("img", { src: URL.createObjectURL(await svgFile(chart, title)) });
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
  const saveSvg = async () => saveFile(`${fileName(title)}.svg`, await svgFile(chart, title));
  const more = (kind) => ({ class: "quiet", "aria-label": `Save ${kind}: ${title}` });
  return [
    button(`${id}-svg`, "Save SVG", saveSvg, more("SVG")),
    button(`${id}-png`, "Save PNG", () => savePng(chart, title), more("PNG")),
  ];
}

// On the page, a chart takes the page's colours, and a mark's description is its tooltip.
function forPage(svg) {
  svg.querySelector(":scope > rect")?.remove();
  for (const link of svg.querySelectorAll("a")) {
    link.setAttribute("href", link.href.baseVal);
    link.removeAttribute("xlink:href");
    link.tabIndex = -1;
  }
  for (const mark of svg.querySelectorAll(".role-mark [aria-label]")) {
    mark.appendChild(document.createElementNS(svg.namespaceURI, "title")).append(mark.ariaLabel);
  }
  return svg;
}

export function figure({ id, title, chart, caption, tools }) {
  const room = Math.min(document.querySelector("main").clientWidth, WIDEST);
  const made = element(
    "figure",
    { id },
    titleLine(title, tools, imageButtons(id, title, chart)),
    caption && note(caption),
  );
  drawn(chart, "", state.printing ? null : room).then((svg) => made.append(forPage(svg)));
  return made;
}
