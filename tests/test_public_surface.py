"""Everything in fixtures/public.txt must still exist, and nothing is public without being there."""

import dataclasses
import inspect
import re
import typing
from itertools import chain

from allennlp.common import Registrable
from tiny import FIXTURES

import metaphor_allennlp
from metaphor_allennlp.commands import main
from metaphor_allennlp.detection.detector import Detector
from metaphor_allennlp.experiments import configs
from metaphor_allennlp.study.outputs.folder import TABLES
from metaphor_allennlp.study.settings import Settings

# The manual shows these, and not the arrays behind them.
OF_A_MARKED_DOCUMENT = {"name", "metadata", "text", "sentences", "language", "scheme", "threshold"}
OF_A_MARKED_DOCUMENT |= {"model", "rows", "to_pandas"}


def python_names():
    yield from (f"python {name}" for name in metaphor_allennlp.__all__)
    yield from (f"plugin {name}" for name in metaphor_allennlp.plugin.__all__)
    yield from (f"load {name}" for name in inspect.signature(metaphor_allennlp.load).parameters)
    yield from (f"Detector {name}" for name in vars(Detector) if not name.startswith("_"))
    reader = inspect.signature(metaphor_allennlp.read_documents)
    yield from (f"read_documents {name}" for name in reader.parameters)
    for name in ("Document", "MarkedDocument", "MarkedSentence", "MarkedWord"):
        record = getattr(metaphor_allennlp, name)
        fields = dataclasses.fields(record) if dataclasses.is_dataclass(record) else ()
        members = {*(field.name for field in fields), *vars(record)}
        members &= OF_A_MARKED_DOCUMENT if name == "MarkedDocument" else members
        yield from (f"{name} {member}" for member in members if not member.startswith("_"))
    own = inspect.signature(metaphor_allennlp.run_study).parameters.keys() - {"options"}
    options = [field.name for field in dataclasses.fields(Settings)]
    yield from (f"run_study {name}" for name in (*own, *options))
    yield from (f"Study {name}" for name in TABLES)


def is_ours(part):
    return isinstance(part, type) and part.__module__.startswith("metaphor_allennlp.")


def arguments_of(part):
    """An argument that is built from a section of the config is followed by that section's."""
    inits = (vars(c)["__init__"] for c in filter(is_ours, part.__mro__) if "__init__" in vars(c))
    for name, parameter in chain(*(inspect.signature(init).parameters.items() for init in inits)):
        if name not in ("self", "args", "kwargs"):
            yield name
            for inner in sections_in(parameter.annotation):
                yield from (f"{name}.{nested}" for nested in arguments_of(inner))


def sections_in(annotation):
    if is_ours(annotation) and not issubclass(annotation, Registrable):
        yield annotation
    for inner in typing.get_args(annotation):
        yield from sections_in(inner)


def registered_names():
    for base, registered in Registrable._registry.items():
        for name, (part, _) in registered.items():
            if is_ours(part):
                yield f"{base.__name__} {name}"
                yield from (f"{base.__name__} {name} {each}" for each in arguments_of(part))


def test_the_public_surface(allennlp):
    found = {*python_names(), *registered_names()}
    found |= {f"config {path.stem}" for path in configs.SHIPPED.glob("*.jsonnet")}
    found |= {f"table {path.stem}" for path in configs.SHIPPED.glob("reproduce/*.jsonnet")}
    for command in main._OURS:
        usage = allennlp(command, "--help")[1]
        flags = re.findall(r"(?:^  |, )(--?[a-z][\w-]*)", usage, re.MULTILINE)
        found |= {f"allennlp {command} {flag}" for flag in flags if flag not in ("-h", "--help")}
    assert found == set((FIXTURES / "public.txt").read_text().splitlines())
