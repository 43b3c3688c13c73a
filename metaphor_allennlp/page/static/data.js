export const page = JSON.parse(document.getElementById("data").textContent);
export const { texts, study } = page;
export const STEPS = 10000;
export const MISSING = -128;
export const FUNCTION_TAGS = ["ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"];
export const words = {};

async function unpack([width, content]) {
  const characters = atob(content);
  const packed = new Uint8Array(characters.length);
  for (let n = 0; n < packed.length; n++) packed[n] = characters.charCodeAt(n);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const bytes = new Uint8Array(planes.length);
  for (let plane = 0, from = 0; plane < width; plane++) {
    for (let to = plane; to < bytes.length; to += width) bytes[to] = planes[from++];
  }
  return new { 1: Int8Array, 2: Int16Array, 4: Int32Array }[width](bytes.buffer);
}

export async function loadWords() {
  const unpacked = async ([name, column]) => (words[name] = await unpack(column));
  await Promise.all(Object.entries(page.columns).map(unpacked));
  const { gap, length, sentence } = words;
  const start = (words.start = new Int32Array(gap.length));
  const owner = (words.text = new Int32Array(gap.length));
  let word = 0;
  let done = 0;
  texts.forEach((text, number) => {
    Object.assign(text, { number, first: word, end: word + text.words, units: unitsOf(text.text) });
    for (let place = 0; word < text.end; word++) {
      start[word] = place + gap[word];
      owner[word] = number;
      place = start[word] + length[word];
    }
    text.edges = sentence.subarray(done, (done += text.sentences));
    for (let n = 1; n < text.edges.length; n++) text.edges[n] += text.edges[n - 1];
  });
  words.counted = new Uint8Array(gap.length);
  words.marked = new Uint8Array(gap.length);
  words.list = new Int32Array(gap.length);
  words.freshFrom = freshFrom();
}

// Offsets count characters, as Python does. JavaScript counts two for an emoji.
function unitsOf(text) {
  if (!/[\ud800-\udbff][\udc00-\udfff]/.test(text)) return null;
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return units;
}

export function stretch(text, from, to = Infinity) {
  const unit = (place) => (text.units ? (text.units[place] ?? Infinity) : place);
  return text.text.slice(unit(from), unit(to));
}

// How many of the sorted values are at most `value`.
export function rank(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const textOf = (word) => texts[words.text[word]];
export const endOf = (word) => words.start[word] + words.length[word];
export const spelling = (word) => stretch(textOf(word), words.start[word], endOf(word));
export const lemmaOf = (word) => page.types[words.type[word]][1];
export const firstWordFrom = (text, place) =>
  text.first + rank(words.start.subarray(text.first, text.end), place - 1);

export function sentenceAround(word) {
  const text = textOf(word);
  const next = rank(text.edges, words.start[word]);
  return [
    stretch(text, text.edges[next - 1], words.start[word]),
    stretch(text, endOf(word), text.edges[next]),
  ];
}

export const languagesWith = Object.fromEntries(
  ["lemma", "pos", "novelty", "domain"].map((name) => [
    name,
    new Set(texts.filter((text) => text.has.includes(name)).map((text) => text.lang)),
  ]),
);
export const has = (name) => languagesWith[name].size > 0;

// The novelty of the freshest tenth of the model's marks.
function freshFrom() {
  const { score, novelty } = words;
  const found = novelty.filter(
    (value, word) => value !== MISSING && score[word] >= textOf(word).threshold,
  );
  return Math.max(1, found.sort()[Math.floor(0.9 * found.length)] ?? 1);
}

// Texts that were marked at different thresholds stay that far apart as the slider moves.
export const levelIn = (text, level) => level + text.threshold - page.threshold;
export const familyOf = ([domain, family]) => family ?? domain;

// `counted` and `marked` flag words, and `list` has the marked ones. The counts are by text.
export function select({ threshold, novelty, pos, domain }) {
  const level = Math.round(STEPS * threshold);
  const least = novelty > -1 ? Math.round(100 * novelty) : MISSING;
  const tags = Uint8Array.from(
    page.tags,
    (tag) => !pos || pos === tag || (pos === "content" && page.contentTags.includes(tag)),
  );
  const domains = Uint8Array.from(
    page.domains,
    (each) => !domain || domain === `domain:${each[0]}` || domain === `family:${familyOf(each)}`,
  );
  const needed = [novelty > -1 && "novelty", domain && "domain"].filter(Boolean);
  const { counted, marked, list } = words;
  const [sizes, metaphors] = [new Int32Array(texts.length), new Int32Array(texts.length)];
  let found = 0;
  for (const text of texts) {
    const known = needed.every((name) => languagesWith[name].has(text.lang));
    const allowed = known ? tags : new Uint8Array(tags.length);
    const [size, end] = selectIn(text, levelIn(text, level), least, allowed, domains, found);
    [sizes[text.number], metaphors[text.number], found] = [size, end - found, end];
  }
  return { level, counted, marked, sizes, metaphors, list: list.subarray(0, found) };
}

// This loop sees every word at each change of a filter, so it fills arrays that are made once.
function selectIn({ first, end }, level, least, tags, domains, found) {
  const { score, tag, novelty, domain, counted, marked, list } = words;
  let size = 0;
  for (let word = first; word < end; word++) {
    size += counted[word] = tags[tag[word]];
    marked[word] =
      counted[word] & (score[word] >= level) & (novelty[word] >= least) & domains[domain[word]];
    list[found] = word;
    found += marked[word];
  }
  return [size, found];
}

export const groups = (study?.groups ?? [{ name: "All texts" }]).map((group) => ({
  ...group,
  texts: [],
}));
for (const [number, text] of texts.entries()) {
  text.group = study?.groupOfText[number] ?? 0;
  groups[text.group].texts.push(number);
}

// In 1,000 words, with the interval of study/intervals.py.
export function rateOf(members, { metaphors, sizes }) {
  const filled = members.filter((text) => sizes[text]);
  const sum = (values) => values.reduce((a, b) => a + b, 0);
  const [count, size] = [metaphors, sizes].map((counts) => sum(filled.map((text) => counts[text])));
  const share = count / size;
  const rate = { count, size, value: size ? 1000 * share : null };
  const t = study?.quantiles[filled.length];
  if (!t) return rate;
  const without = filled.map((text) => (count - metaphors[text]) / (size - sizes[text]));
  const mean = sum(without) / filled.length;
  const variance =
    (sum(without.map((each) => (each - mean) ** 2)) * (filled.length - 1)) / filled.length;
  const spread =
    t * t * Math.max(1 / size, share > 0 && share < 1 ? variance / (share * (1 - share)) : 0);
  const middle = (share + spread / 2) / (1 + spread);
  const half = Math.sqrt(spread * share * (1 - share) + spread ** 2 / 4) / (1 + spread);
  return {
    ...rate,
    low: 1000 * Math.max(0, middle - half),
    high: 1000 * Math.min(1, middle + half),
  };
}
