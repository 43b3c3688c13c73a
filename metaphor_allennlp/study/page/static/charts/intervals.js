// A row for each group: its rate with the interval, over a dot for each text.
import { shape } from "../ui/dom.js";
import { number } from "../ui/format.js";
import { ACCENT, axis, GREY, gridLine, LETTER, label, line, tooltip } from "./figure.js";

const [ROW, BELOW] = [30, 42];

/** A row has a `name`, a `value`, and perhaps `low`, `high` and `dots`. */
export const intervalChart = (rows, axisTitle) => (width, forFile) => {
  const longest = rows.reduce((most, row) => Math.max(most, row.name.length), 1);
  const letters = Math.min(longest, Math.floor(((forFile ? 0.6 : 0.35) * width) / LETTER));
  const left = LETTER * letters + 20;
  const values = rows.flatMap((row) => [row.value, row.low, row.high, ...(row.dots ?? [])]);
  const x = axis(values, left, width - 20, width < 500 ? 3 : 6);
  const bottom = ROW * rows.length + 6;
  const drawRow = ({ name, value, low, high, dots = [] }, n) => {
    const y = ROW * (n + 0.5);
    const dot = (each, more) => each != null && shape("circle", { cx: x.at(each), cy: y, ...more });
    return shape(
      "g",
      {},
      tooltip(`${name}: ${number(value, 1)}`),
      label(
        left - 12,
        y + 4,
        name.length > letters ? `${name.slice(0, letters - 1)}…` : name,
        "end",
      ),
      dots.map((each) => dot(each, { r: 3, fill: GREY, opacity: 0.4 })),
      low != null && line(x.at(low), y, x.at(high), y, { stroke: ACCENT, "stroke-width": 3 }),
      dot(value, { r: 5.5, fill: ACCENT }),
    );
  };
  const drawTick = (tick) => [
    gridLine(x.at(tick), 0, x.at(tick), bottom),
    label(x.at(tick), bottom + 14, x.name(tick), "middle"),
  ];
  return {
    height: bottom + BELOW,
    shapes: [
      x.ticks.map(drawTick),
      rows.map(drawRow),
      label(width - 10, bottom + 34, axisTitle, "end"),
    ],
  };
};
