// Makes a table one stop of the Tab key. The arrow keys move among its links.
const CONTROLS = "a[href], button";
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

// The nearest control in that direction: in the same row, or in the same column of another.
function next(control, [down, across]) {
  const [row, { cellIndex }] = [control.closest("tr"), control.closest("th, td")];
  const own = [...row.querySelectorAll(CONTROLS)];
  if (across) return own[own.indexOf(control) + across];
  const rows = row.closest("table").rows;
  const distance = (each) => Math.abs(each.closest("th, td").cellIndex - cellIndex);
  for (let n = row.rowIndex + down; rows[n]; n += down) {
    const [nearest] = [...rows[n].querySelectorAll(CONTROLS)].sort(
      (a, b) => distance(a) - distance(b),
    );
    if (nearest) return nearest;
  }
  return null;
}

export function oneTabStop(table) {
  const keepTo = (stop) => {
    for (const each of table.querySelectorAll(CONTROLS)) each.tabIndex = each === stop ? 0 : -1;
  };
  keepTo(table.querySelector(CONTROLS));
  table.addEventListener("focusin", ({ target }) =>
    keepTo(
      target.matches(CONTROLS)
        ? target
        : (target.querySelector(CONTROLS) ?? table.querySelector(CONTROLS)),
    ),
  );
  table.onkeydown = (event) => {
    if (!(event.key in STEPS && event.target.matches(CONTROLS)) || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    next(event.target, STEPS[event.key])?.focus();
  };
  return table;
}
