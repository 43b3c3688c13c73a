"""Aligns a language model's answers with the sentences of the data.

Only letters and digits are compared, so punctuation, quotes, case and spacing may all change.
"""

import re
import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate

from metaphor_allennlp.core.corpora.targets import is_form_of
from metaphor_allennlp.core.evaluation.answers import TAG, Answer
from metaphor_allennlp.core.evaluation.gold import Word, sentence_id
from metaphor_allennlp.core.labels.cells import MAX_CHARACTERS
from metaphor_allennlp.core.text.normalising import without_mojibake

MIN_SIMILARITY = 0.75  # difflib's ratio, between an answer's words and a sentence's.

_CANDIDATES = 5  # Sentences that are compared with an answer which equals none.
_NUMBERING = re.compile(r"^\s*\d+[.):]\s")


@dataclass(frozen=True)
class Alignment:
    """How the answers fitted. A sentence with no aligned answer counts as literal."""

    sentences: int
    unaligned: list[str]  # The ids of those sentences.
    unused_lines: list[int]
    words_not_found: int
    words_repeated: int

    def notes(self) -> Iterator[str]:
        yield (
            f"{len(self.unaligned):,} of {self.sentences:,} sentences have no answer that could be "
            f"aligned, and count as literal{_some(self.unaligned)}."
        )
        if lines := [f"line {number}" for number in self.unused_lines]:
            yield f"Answers that fit no sentence: {len(lines):,}{_some(lines)}."
        if self.words_not_found:
            yield f"Metaphors that are not in their sentence: {self.words_not_found:,}."
        if self.words_repeated:
            yield f"Listed words that recur, and are marked each time: {self.words_repeated:,}."


def _some(names: list[str]) -> str:
    return f" ({', '.join(names[:3])}{', ...' * (len(names) > 3)})" if names else ""


class _Text:
    """A sentence as runs of letters and digits. Each run knows the part that it came from."""

    def __init__(self, parts: Sequence[str]) -> None:
        found = [(run, place) for place, part in enumerate(parts) for run in _runs(part)]
        self.runs = [run for run, _ in found]
        self.parts = [place for _, place in found]
        self.starts = list(accumulate(map(len, self.runs), initial=0))
        self.letters = "".join(self.runs)

    def parts_between(self, start: int, end: int) -> set[int]:
        runs = zip(self.parts, self.starts, self.starts[1:], strict=False)
        return {part for part, first, last in runs if first < end and start < last}


@lru_cache(maxsize=1 << 16)
def _runs(text: str) -> list[str]:
    text = unicodedata.normalize("NFKD", without_mojibake(text)).casefold()
    return re.findall(r"[^\W_]+", "".join(c for c in text if unicodedata.category(c)[0] != "M"))


def _tagged(text: str) -> tuple[_Text, set[int]]:
    """Split an answer into parts, and say which of them are tagged."""
    # Splitting at TAG gives the text outside, and then one part for each kind of tag.
    pieces = TAG.split(text[:MAX_CHARACTERS])
    parts = [(w, n % 3 > 0) for n, piece in enumerate(pieces) for w in (piece or "").split()]
    return _Text([word for word, _ in parts]), {n for n, (_, tagged) in enumerate(parts) if tagged}


def align(answers: Sequence[Answer], words: Sequence[Word]) -> tuple[list[int], Alignment]:
    """Label each word from the answer for its sentence."""
    first_words = {word.sentence_number: word for word in reversed(words)}
    sentences = {n: _Text(first_words[n].row.words) for n in sorted(first_words)}
    ids = {number: sentence_id(first_words[number]) for number in sentences}
    paired = _pair(answers, sentences, ids)
    faults: Counter[str] = Counter()
    marked = {
        number: _marked_words(answers[place], sentences[number], faults)
        for number, place in paired.items()
    }
    used = set(paired.values())
    return [int(w.target.index in marked.get(w.sentence_number, ())) for w in words], Alignment(
        sentences=sum(bool(text.letters) for text in sentences.values()),
        unaligned=[ids[n] for n, text in sentences.items() if text.letters and n not in paired],
        unused_lines=[
            answer.line
            for place, answer in enumerate(answers)
            if place not in used and (answer.id or _runs(answer.text))
        ],
        words_not_found=faults["not found"],
        words_repeated=faults["repeated"],
    )


def _pair(
    answers: Sequence[Answer], sentences: dict[int, _Text], ids: dict[int, str]
) -> dict[int, int]:
    """Choose an answer for each sentence: by id, else by equal letters, else by similar words."""
    by_id: dict[str | None, deque[int]] = defaultdict(deque)
    by_letters: dict[str, deque[int]] = defaultdict(deque)
    for number, sentence in sentences.items():
        by_id[ids[number]].append(number)
        by_letters[sentence.letters].append(number)
    texts = [_tagged(answer.text)[0] for answer in answers]
    paired: dict[int, int] = {}
    for place, answer in enumerate(answers):
        if waiting := by_id.get(answer.id):
            sentence, text = sentences[waiting[0]], texts[place]
            has_only_a_list = answer.listed is not None and not text.letters
            if has_only_a_list or _similarity(text, sentence) >= MIN_SIMILARITY:
                paired[waiting.popleft()] = place

    left = []
    for place in sorted(set(range(len(answers))) - set(paired.values())):
        if not texts[place].letters:
            continue
        unnumbered = _tagged(_NUMBERING.sub("", answers[place].text))[0]
        equal = by_letters[texts[place].letters] or by_letters[unnumbered.letters]
        if free := [number for number in equal if number not in paired]:
            paired[free[0]] = place
        elif not equal:
            left.append(place)
    _pair_similar({place: texts[place] for place in left}, sentences, paired)

    for same in by_letters.values():  # A sentence that recurs may have been answered only once.
        if answered := [paired[number] for number in same if number in paired]:
            paired |= {number: answered[-1] for number in same if number not in paired}
    return paired


def _pair_similar(
    texts: dict[int, _Text], sentences: dict[int, _Text], paired: dict[int, int]
) -> None:
    having = defaultdict(list)
    for number in sorted(sentences.keys() - paired.keys()):
        for run in set(sentences[number].runs):
            having[run].append(number)
    candidates = []
    for place, text in texts.items():
        shared: dict[int, float] = defaultdict(float)
        for run in sorted(set(text.runs), key=lambda run: (len(having[run]), run))[:20]:
            for number in having[run]:
                shared[number] += 1 / len(having[run])  # A rare word says more.
        for number in sorted(shared, key=shared.__getitem__, reverse=True)[:_CANDIDATES]:
            candidates.append((-_similarity(text, sentences[number]), place, number))
    used = set()
    for dissimilarity, place, number in sorted(candidates):
        if -dissimilarity >= MIN_SIMILARITY and place not in used and number not in paired:
            paired[number] = place
            used.add(place)


def _similarity(answer: _Text, sentence: _Text) -> float:
    """An answer that holds the whole sentence may have any remarks around it."""
    if answer.letters == sentence.letters:
        return 1
    if len(sentence.runs) > 3 and sentence.letters in answer.letters:
        return MIN_SIMILARITY
    return SequenceMatcher(None, answer.runs, sentence.runs, autojunk=False).ratio()


def _marked_words(answer: Answer, sentence: _Text, faults: Counter[str]) -> set[int]:
    marked: set[int] = set()
    for phrase, times in Counter("".join(_runs(each)) for each in answer.listed or ()).items():
        found = _occurrences(phrase, sentence)
        faults["not found"] += not found
        faults["repeated"] += len(found) > times
        marked = marked.union(*found)

    text, tagged = _tagged(answer.text)
    runs = [place for place, part in enumerate(text.parts) if part in tagged]
    if (before := text.letters.find(sentence.letters)) >= 0:
        spans = [(text.starts[run] - before, text.starts[run + 1] - before) for run in runs]
        return marked.union(*(sentence.parts_between(*span) for span in spans))
    carried: dict[int, int] = {}
    matcher = SequenceMatcher(None, text.runs, sentence.runs, autojunk=False)
    for _, start, end, first, last in matcher.get_opcodes():
        if end - start == last - first:  # The same words, or others in their places.
            carried |= dict(zip(range(start, end), sentence.parts[first:last], strict=True))
    faults["not found"] += sum(run not in carried for run in runs)
    return marked | {carried[run] for run in runs if run in carried}


def _occurrences(phrase: str, sentence: _Text) -> list[set[int]]:
    """Find a word or a phrase. A word that is not there as written may be there inflected."""
    edges = set(sentence.starts)
    found = [
        sentence.parts_between(start, start + len(phrase))
        for start in sentence.starts
        if sentence.letters.startswith(phrase, start) and start + len(phrase) in edges
    ]
    runs = zip(sentence.runs, sentence.parts, strict=True)
    return found or [{part} for run, part in runs if is_form_of(run, phrase)]
