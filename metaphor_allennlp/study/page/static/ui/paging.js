// Shows a long list a part at a time.
import { button, element, note } from "./dom.js";
import { number } from "./format.js";
import { state } from "./state.js";

const MOST_PRINTED = 5000;
const MORE = 100;
const shownOf = new Map();

/**
 * Fill `holder` with the first items, and return what goes under it: a button for the next ones.
 * On paper it gets them all. `key` names the list, so that it keeps its length when redrawn.
 */
export function paged({ id, key = id, holder, items, draw, first }) {
  const below = element("div", { class: "rest" });
  const show = (count) => {
    const added = Array.from(items.slice(holder.children.length, count), draw);
    holder.append(...added);
    const left = items.length - holder.children.length;
    below.replaceChildren(left > 0 ? rest(left) : "");
    return added;
  };
  const more = () => {
    shownOf.set(key, holder.children.length + MORE);
    const [next] = show(shownOf.get(key));
    next.tabIndex = -1;
    next.focus();
  };
  const rest = (left) =>
    state.printing
      ? note(`${number(left)} more rows are not printed. Save the table to get them all.`)
      : button(`${id}-more`, `Show more (${number(left)} left)`, more);
  show(state.printing ? MOST_PRINTED : (shownOf.get(key) ?? first));
  return below;
}
