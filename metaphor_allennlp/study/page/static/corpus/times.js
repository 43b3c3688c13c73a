// Times, which the study gives as years with a fraction.
import { partition } from "./selection.js";

const MOST_PERIODS = 120;

/** The texts that have a time, in periods: one for each time, or in equal stretches if too many. */
export function periodsOf(members) {
  const dated = members.filter((text) => text.time != null).sort((a, b) => a.time - b.time);
  let parts = partition(dated, (text) => text.time);
  if (parts.size > MOST_PERIODS) {
    const [first, last] = [dated[0].time, dated.at(-1).time];
    const stretch = ({ time }) =>
      Math.floor(((MOST_PERIODS / 2 - 1e-6) * (time - first)) / (last - first));
    parts = partition(dated, stretch);
  }
  return [...parts.values()].map((own) => ({ texts: own, from: own[0].time, to: own.at(-1).time }));
}
