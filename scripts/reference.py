"""Write docs/reference.md: the class, the file and the arguments behind each registered name."""

import inspect
import typing
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import metaphor_allennlp.plugin  # noqa: F401

# isort: split
from allennlp.common import FromParams, Registrable

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"

_FIRST = ("DatasetReader", "TokenIndexer", "TokenEmbedder", "Model", "Contrast")
_SUPPLIED = {"self", "args", "kwargs", "vocab", "serialization_dir"}  # No config gives these.
_SUPPLIED |= {"input_dim", "input_size", "output_dim", "width", "model_parameters"}


def is_ours(part: Any) -> bool:
    return isinstance(part, type) and part.__module__.startswith("metaphor_allennlp.")


def registered() -> Iterator[tuple[str, str, type]]:
    """Yield the base class's name, the registered name and the class of each of our parts."""
    for base, parts in Registrable._registry.items():
        yield from ((base.__name__, name, own) for name, (own, _) in parts.items() if is_ours(own))


def arguments_of(part: type) -> Iterator[inspect.Parameter]:
    """Yield a class's arguments, and those of our classes to which it passes the rest."""
    for owner in filter(is_ours, part.__mro__):
        if "__init__" in vars(owner):
            own = inspect.signature(owner.__init__).parameters
            yield from (each for name, each in own.items() if name not in _SUPPLIED)
            if "kwargs" not in own:
                return


def sections_in(annotation: Any) -> Iterator[type]:
    """Yield our classes that an argument is built from, and that have no registered name."""
    if is_ours(annotation) and FromParams in annotation.__bases__:
        yield annotation
    for inner in typing.get_args(annotation):
        yield from sections_in(inner)


def _row(name: str, part: type) -> str:
    file = part.__module__.replace(".", "/") + ".py"
    shown = [each.name + "*" * (each.default is each.empty) for each in arguments_of(part)]
    summary = (vars(part).get("__doc__") or "").partition("\n")[0]
    arguments = ", ".join(f"`{each}`" for each in shown)
    return f"| `{name}` | [`{part.__name__}`](../{file}) | {summary} | {arguments} |"


def page() -> str:
    tables: dict[str, dict[str, type]] = {base: {} for base in _FIRST}
    for base, name, part in sorted(registered(), key=lambda each: each[:2]):
        tables.setdefault(base, {})[name] = part
    sections = tables["Parts with no name, by the argument that takes them"] = {}
    parts = [part for table in tables.values() for part in table.values()]
    for argument in chain.from_iterable(map(arguments_of, parts)):
        for section in sections_in(argument.annotation):
            if sections.setdefault(argument.name, section) not in parts:
                parts.append(section)
    lines = [
        "# Registered names",
        "",
        "Each class links to its file, whose docstring explains the arguments. One with `*` is "
        "required. A part also takes the arguments of the AllenNLP class that it derives from. "
        "`python scripts/reference.py` writes this page.",
    ]
    for title, table in tables.items():
        lines += ["", f"## {title}", "", "| Name | Class | Does | Arguments |", "| --- " * 4 + "|"]
        lines += [_row(name, part) for name, part in table.items()]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
