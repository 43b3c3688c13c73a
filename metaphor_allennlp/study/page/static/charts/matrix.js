// A table of counts as a picture, for saving. On the page it is a real table.
import { shape } from "../ui/dom.js";
import { number } from "../ui/format.js";
import { ACCENT, LETTER, label } from "./figure.js";

const CELL = { width: 36, height: 22 };

/** `countOf(row, column)` gives a cell's count, and `shadeOf(count)` how dark it is, 0 to 1. */
export const matrixChart = (rows, columns, countOf, shadeOf, corner) => () => {
  const room = (names) => LETTER * names.reduce((most, name) => Math.max(most, name.length), 4);
  const [left, top] = [room([...rows, corner]) + 12, room(columns) + 12];
  const x = (n) => left + CELL.width * n;
  const y = (n) => top + CELL.height * n;
  const drawCell = (row, r, column, c) => {
    const count = countOf(row, column);
    const size = { width: CELL.width - 1, height: CELL.height - 1 };
    const opacity = count ? shadeOf(count) : 0.03;
    const ink = opacity > 0.8 ? "#fff" : "currentColor";
    return [
      shape("rect", { x: x(c), y: y(r), ...size, fill: ACCENT, opacity }),
      count > 0 &&
        label(x(c + 0.5), y(r) + 15, number(count), "middle", { fill: ink, "font-size": 11 }),
    ];
  };
  const drawHead = (name, c) =>
    label(0, 0, name, "start", {
      transform: `translate(${x(c + 0.5) + 4} ${top - 6}) rotate(-90)`,
    });
  return {
    width: x(columns.length) + 8,
    height: y(rows.length) + 8,
    shapes: [
      label(left - 8, top - 6, corner, "end", { "font-style": "italic" }),
      columns.map(drawHead),
      rows.map((row, r) => [
        label(left - 8, y(r) + 15, row, "end"),
        columns.map((column, c) => drawCell(row, r, column, c)),
      ]),
    ],
  };
};
