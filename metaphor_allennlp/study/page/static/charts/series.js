// Rates along an axis: over time, or through a text.
import { shape } from "../ui/dom.js";
import { ACCENT, axis, GREY, gridLine, label, SECOND, tooltip } from "./figure.js";

const MARGIN = { left: 40, right: 20, top: 24, bottom: 40 };

function frame(width, height, xs, ys, { xTitle, yTitle, xName }) {
  const bottom = height - MARGIN.bottom;
  const x = axis(xs, MARGIN.left, width - MARGIN.right, width < 500 ? 4 : 12);
  const y = axis([0, ...ys], bottom, MARGIN.top, height < 200 ? 2 : 5);
  const shapes = [
    y.ticks.map((tick) => [
      gridLine(MARGIN.left, y.at(tick), width - MARGIN.right, y.at(tick)),
      label(MARGIN.left - 6, y.at(tick) + 4, y.name(tick), "end"),
    ]),
    x.ticks.map((tick) => label(x.at(tick), bottom + 16, (xName ?? x.name)(tick), "middle")),
    label(0, 12, yTitle),
    label(width - MARGIN.right, height - 6, xTitle, "end"),
  ];
  return { x, y, bottom, shapes };
}

const path = (points) => points.map((point) => point.map((each) => each.toFixed(1))).join(" ");

/** `points` have a `time`, `rate`, `title` and `href`. `trend` has `time`, `rate`, `low`, `high`. */
export const timeChart = (points, trend, titles) => (width) => {
  const height = 300;
  const rates = [...points.map((each) => each.rate), ...trend.map((each) => each.high)];
  const times = points.map((each) => each.time);
  const { x, y, shapes } = frame(width, height, times, rates, titles);
  const along = (key) => trend.map((each) => [x.at(each.time), y.at(each[key])]);
  const hasBand = trend.length > 0 && trend[0].low != null;
  const drawPoint = ({ time, rate, title, href }) =>
    shape(
      "a",
      { href, tabindex: -1 },
      shape(
        "circle",
        { cx: x.at(time), cy: y.at(rate), r: 4, fill: SECOND, opacity: 0.75 },
        tooltip(title),
      ),
    );
  const band = () => path([...along("low"), ...along("high").reverse()]);
  return {
    height,
    shapes: [
      shapes,
      hasBand && shape("polygon", { points: band(), fill: ACCENT, opacity: 0.15 }),
      shape("polyline", {
        points: path(along("rate")),
        fill: "none",
        stroke: ACCENT,
        "stroke-width": 2.5,
      }),
      points.map(drawPoint),
    ],
  };
};

/** `bars` and `bands` have `from`, `to`, `title` and `href`, and a bar has a `rate` too. */
export const densityChart = (bars, bands, titles) => (width) => {
  const height = 150;
  const rates = bars.map((each) => each.rate);
  const { x, y, bottom, shapes } = frame(width, height, [0, bars.at(-1).to], rates, titles);
  const box = ({ from, to, title, href }, top, more) => {
    const size = { width: Math.max(1, x.at(to) - x.at(from) - 1), height: bottom - top };
    const made = shape("rect", { x: x.at(from), y: top, ...size, ...more }, tooltip(title));
    return shape("a", { href, tabindex: -1 }, made);
  };
  return {
    height,
    shapes: [
      shapes,
      bars.map((each) => box(each, y.at(each.rate), { fill: GREY, opacity: 0.7 })),
      bands.map((each) => box(each, MARGIN.top, { fill: ACCENT, opacity: 0.35 })),
    ],
  };
};
