"""Puts passages to a language model in OpenAI's chat protocol, and checks what comes back."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

from metaphor_allennlp.core.labels import domains
from metaphor_allennlp.core.labels.mapping_names import target_names
from metaphor_allennlp.core.storage import RESOURCES
from metaphor_allennlp.core.text.decoding import read_text
from metaphor_allennlp.study.coding.codebook import Codebook, plain_name
from metaphor_allennlp.study.labels import SOURCE, TARGET

TEMPLATE = RESOURCES / "prompt.txt"
_MOST_CANDIDATES = 12  # In one passage, unless one sentence has more.
_TOKENS_FOR_EACH = 150

Answer = dict[str, Any]


class Candidate(NamedTuple):
    """`key` is the caller's own. The word ends at `end` of sentence `number` of the `sentences`."""

    key: int
    sentences: Sequence[str]
    number: int
    end: int


class Question(NamedTuple):
    """`id` is a hash of the request's `body`, so an answer is only ever taken for its own."""

    id: str
    body: dict[str, Any]
    keys: list[int]


class Prompt:
    """The instructions, and the values that each of an answer's codes may have."""

    def __init__(self, llm: str, template: str | Path | None, book: Codebook) -> None:
        families: dict[str, list[str]] = {}
        for domain, family in domains.families().items():
            families.setdefault(family, []).append(plain_name(domain))
        own = {codes[SOURCE] for codes in book.codes.values() if codes.get(SOURCE)}
        own |= set(book.renamed.get(SOURCE, {}).values())
        self._llm, self._values = llm, dict(book.categories)
        self._values[SOURCE] = [*families, *sorted(own - families.keys())]
        self._values[TARGET] = [*dict.fromkeys([*target_names(), *sorted(book.own_targets)])]
        lines = [
            f'- "{k}": {" or ".join(v) or "a word"}, or null.' for k, v in book.categories.items()
        ]
        lines += [f"For {word!r}, use {json.dumps(codes)}." for word, codes in book.codes.items()]
        lines += [f"What is about {word!r} has the target {t}." for word, t in book.targets.items()]
        sources = (f"  {n}: {', '.join(families.get(n, [n]))}" for n in self._values[SOURCE])
        self._text = Template(read_text(Path(template or TEMPLATE).expanduser())).safe_substitute(
            sources="\n".join(sources),
            targets="; ".join(self._values[TARGET]),
            codebook="\n".join(lines),
        )
        self.coder = f"{llm} (prompt {_hash(self._text)[:12]})"

    def questions(self, candidates: Iterable[Candidate]) -> Iterator[Question]:
        """Ask about the candidates of neighbouring sentences together, with one more each side."""
        passage: list[Candidate] = []
        for _, group in groupby(candidates, lambda each: (id(each.sentences), each.number)):
            own = list(group)
            is_near = passage and own[0].sentences is passage[-1].sentences
            is_near = is_near and own[0].number - passage[-1].number <= 2
            if passage and (not is_near or len(passage) + len(own) > _MOST_CANDIDATES):
                yield self._question(passage)
                passage = []
            passage += own
        yield from [self._question(passage)] if passage else []

    def _question(self, passage: list[Candidate]) -> Question:
        first = max(passage[0].number - 1, 0)
        shown = passage[0].sentences[first : passage[-1].number + 2]
        sentences = [each.replace("{", "(").replace("}", ")") for each in shown]
        for number, each in sorted(enumerate(passage, 1), key=lambda pair: -pair[1].end):
            text = sentences[each.number - first]
            sentences[each.number - first] = f"{text[: each.end]}{{{number}}}{text[each.end :]}"
        codes = {
            name: {"type": ["string", "null"]} | ({"enum": [*values, None]} if values else {})
            for name, values in self._values.items()
        }
        grade = {"type": "integer", "enum": [0, 1, 2, 3]}
        one = _object({"metaphor": {"type": "boolean"}, "salience": grade, **codes})
        schema = _object({str(n + 1): {"$ref": "#/$defs/codes"} for n in range(len(passage))})
        wanted = {"name": "codes", "strict": True, "schema": schema | {"$defs": {"codes": one}}}
        body = {
            "model": self._llm,
            "messages": [
                {"role": "system", "content": self._text},
                {"role": "user", "content": " ".join(" ".join(sentences).split())},
            ],
            "response_format": {"type": "json_schema", "json_schema": wanted},
            "max_tokens": _TOKENS_FOR_EACH * (len(passage) + 1),
            "temperature": 0,
        }
        return Question(_hash(json.dumps(body))[:32], body, [each.key for each in passage])

    def read(self, question: Question, reply: Any) -> dict[int, Answer]:
        """Give the answer for each of the question's keys, or raise ValueError with the fault."""
        try:
            (choice, *_) = reply["choices"]
            if choice.get("finish_reason") == "length":
                raise ValueError("cut short")
            content = choice["message"]["content"].rpartition("</think>")[2]
            found = json.loads(re.sub(r"^```\w*|```$", "", content.strip()))
            if found.keys() != {str(n + 1) for n in range(len(question.keys))}:
                raise ValueError("not about its own candidates")
            return {key: self._checked(found[str(n)]) for n, key in enumerate(question.keys, 1)}
        except (LookupError, TypeError, AttributeError, RecursionError, json.JSONDecodeError):
            raise ValueError("malformed") from None

    def _checked(self, answer: Answer) -> Answer:
        if type(answer["metaphor"]) is not bool or answer["salience"] not in range(4):
            raise ValueError("malformed")
        checked: Answer = {"metaphor": answer["metaphor"], "salience": int(answer["salience"])}
        for name, values in self._values.items():
            if (code := answer.get(name)) is not None and answer["metaphor"]:
                known = {each.casefold(): each for each in values} or {code.casefold(): code[:60]}
                if code.casefold() not in known:
                    raise ValueError("with an unknown code")
                checked[name] = known[code.casefold()]
        return checked


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()
