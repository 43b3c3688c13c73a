"""Runs `ask`, from the candidates to a study's labels or a file of predictions."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

import numpy as np

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.evaluation.gold import Word, read_words
from metaphor_allennlp.core.evaluation.predictions import write_labels
from metaphor_allennlp.core.storage import check_format, format_stamp, refuse_to_replace
from metaphor_allennlp.study.asking import channels
from metaphor_allennlp.study.asking.questions import Answer, Candidate, Prompt, Question
from metaphor_allennlp.study.coding.codebook import Codebook
from metaphor_allennlp.study.coding.matching import WordFinder
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.inputs.given_paths import stored_materials
from metaphor_allennlp.study.labels import Label, read_labels
from metaphor_allennlp.study.layers import Layers
from metaphor_allennlp.study.names import listed
from metaphor_allennlp.study.outputs.folder import claim
from metaphor_allennlp.study.results import Study
from metaphor_allennlp.study.settings import PathName

LOG = "answers.jsonl"


@dataclass
class Asked:
    """What came of the `candidates`. `faults` counts the answers that made no label, by cause."""

    candidates: int
    answers: dict[int, Answer] = field(default_factory=dict)
    faults: Counter[str] = field(default_factory=Counter)
    tokens: int = 0
    unanswered: int = 0  # The candidates of the faults.


def ask(
    source: PathName,
    llm: str,
    *,
    endpoint: str | None = None,
    write_batch: PathName | None = None,
    read_batch: PathName | None = None,
    output_file: PathName | None = None,
    prompt: PathName | None = None,
    topic: str | None = None,
    group: str | None = None,
    limit: int | None = None,
    at_once: int = 4,
    confirm: Callable[[str], bool] = lambda _: False,
    progress: Callable[[Asked], None] = lambda _: None,
) -> Asked:
    """Have a language model code a study's candidates, or mark a data set into `output_file`.

    The keywords are the options of `allennlp ask`. Before text goes to another machine, `confirm`
    is told how much and where, and must return True.
    """
    if sum(each is not None for each in (endpoint, write_batch, read_batch)) != 1:
        raise MetaphorError("give one of --endpoint, --write-batch and --read-batch")
    if min(at_once, 1 if limit is None else limit) < 1:
        raise MetaphorError("--limit and --at-once must be 1 or more")
    if is_study := (folder := Path(source).expanduser()).is_dir():
        materials, log = stored_materials(folder), folder / LOG
        corpus = Layers(materials).own
        book, found = materials.named_codebook, _of_a_study(corpus, topic, group)
    else:
        words = read_words(str(source))
        if output_file is None or topic or group:
            raise MetaphorError("a data set needs --output-file, and takes no --topic or --group")
        refuse_to_replace(output := Path(output_file), [source, prompt or "", read_batch or ""])
        book, found, log = Codebook(), _of_data(words), Path(f"{output}.{LOG}").expanduser()
    asking = Prompt(llm, prompt, book)
    questions = list(asking.questions(islice(found, limit)))
    if not (asked := Asked(sum(len(each.keys) for each in questions))).candidates:
        raise MetaphorError(f"{source}: has no such candidates")
    by_id: dict[str, list[Question]] = {}  # A repeated passage is asked about once.
    for question in questions:
        by_id.setdefault(question.id, []).append(question)

    def take(name: str, reply: Any) -> None:
        for question in by_id[name]:
            asked.answers |= asking.read(question, reply)

    for name, reply in _logged(log):
        with suppress(KeyError, ValueError):
            take(name, reply)
    waiting = [own[0] for own in by_id.values() if own[0].keys[0] not in asked.answers]
    if write_batch is not None:
        channels.write_batch(Path(write_batch).expanduser(), waiting)
        return asked
    if endpoint is None:
        replies = iter(list(channels.from_batch(Path(read_batch or "").expanduser())))
    else:
        if waiting and (host := channels.foreign_host(endpoint)):
            size = sum(len(each.body["messages"][1]["content"].split()) for each in waiting)
            notice = (
                f"{size:,} words of your texts would go to {host}, in {len(waiting):,} requests"
            )
            if not confirm(notice):
                raise MetaphorError(f"{notice}; nothing was sent, since that was not confirmed")
        replies = channels.from_server(endpoint, waiting, at_once)
    for name, reply in replies:
        with log.open(
            "a", encoding="utf-8"
        ) as file:  # The first break ends any line cut by a kill.
            file.write("\n" + json.dumps(format_stamp("answers") | {"id": name, "reply": reply}))
        with suppress(KeyError, TypeError):
            asked.tokens += reply["usage"]["total_tokens"]
        try:
            take(name, reply)
        except KeyError:
            asked.faults["for other texts, options or prompt"] += 1
        except ValueError as fault:
            asked.unanswered += sum(len(each.keys) for each in by_id[name])
            refusal = reply.get("error") if isinstance(reply, dict) else None
            asked.faults[f"refused ({str(refusal)[:200]})" if refusal else str(fault)] += 1
        progress(asked)
    if asked.answers and is_study:
        finder = WordFinder(corpus)
        new = [_label(finder.place(w), each, asking.coder) for w, each in asked.answers.items()]
        again = set(map(repr, new))
        _change_labels(folder, lambda old: [*(e for e in old if repr(e) not in again), *new])
    elif asked.answers:
        marks = [int(asked.answers.get(n, {}).get("metaphor", 0)) for n in range(len(words))]
        write_labels(output.expanduser(), words, marks)
    return asked


def remove_answers(folder: PathName) -> None:
    """Take every language model's labels out of a study. Their answers stay in its folder."""
    stored_materials(place := Path(folder).expanduser())
    _change_labels(place, lambda _: [])


def _change_labels(folder: Path, change: Callable[[list[Label]], list[Label]]) -> None:
    with claim(folder):
        materials = stored_materials(folder)
        Study(replace(materials, asked=change(materials.asked)), read_labels(folder)).save(folder)


def _label(place: dict[str, Any], answer: Answer, coder: str) -> Label:
    codes = {name: str(code) for name, code in answer.items() if name != "metaphor"}
    return Label(**place, coder=coder, label=int(answer["metaphor"]), codes=codes)


def _logged(log: Path) -> Iterator[channels.Reply]:
    for line in log.read_text("utf-8").splitlines() if log.exists() else ():
        with suppress(ValueError):
            check_format(record := json.loads(line), "answers", log)
            yield record["id"], record["reply"]


def _of_a_study(corpus: Corpus, topic: str | None, group: str | None) -> Iterator[Candidate]:
    """Yield the marked content words, or every mark if the model gave no parts of speech."""
    chosen = corpus.marked & (corpus.is_content | ~corpus.texts_with("pos")[corpus.text_of_word])
    options = {"--topic": (topic, *corpus.coded("target_domain"))}
    options["--group"] = (group, corpus.groups, np.repeat(corpus.group_of_text, corpus.sizes))
    for option, (wanted, values, codes) in options.items():
        fits = np.array([wanted is None or str(each).lower() == wanted.lower() for each in values])
        if not fits.any():
            raise MetaphorError(f"{option} must be one of {listed(sorted(filter(None, values)))}")
        chosen &= fits[codes]
    sentences: dict[int, list[str]] = {}
    for word in np.flatnonzero(chosen).tolist():
        number, row = corpus.locate(word)
        text = corpus.texts[number]
        if number not in sentences:
            sentences[number] = list(map(text.sentence_text, range(len(text.sentence_starts))))
        own = int(text.sentence_of_row[row])
        yield Candidate(
            word, sentences[number], own, int(text.ends[row] - text.sentence_starts[own])
        )


def _of_data(words: list[Word]) -> Iterator[Candidate]:
    shown: list[str] = []
    for key, word in enumerate(words):
        if not key or word.row.words != words[key - 1].row.words:
            shown = [" ".join(word.row.words)]
        ends = list(accumulate(len(each) + 1 for each in word.row.words))
        yield Candidate(key, shown, 0, ends[word.target.index] - 1)
