"""Everything in fixtures/public.txt must still exist, and nothing is public without being there."""

import dataclasses
import inspect
import re

from allennlp.common import Registrable
from tiny import FIXTURES

import metaphor_allennlp
from metaphor_allennlp.commands import main
from metaphor_allennlp.detection.detector import Detector
from metaphor_allennlp.experiments import configs


def python_names():
    yield from (f"python {name}" for name in metaphor_allennlp.__all__)
    yield from (f"plugin {name}" for name in metaphor_allennlp.plugin.__all__)
    yield from (f"load {name}" for name in inspect.signature(metaphor_allennlp.load).parameters)
    yield from (f"Detector {name}" for name in vars(Detector) if not name.startswith("_"))
    for field in dataclasses.fields(metaphor_allennlp.MarkedSentence):
        yield f"MarkedSentence {field.name}"


def registered_names():
    for base, registered in Registrable._registry.items():
        for name, (part, _) in registered.items():
            if part.__module__.startswith("metaphor_allennlp."):
                ours = (c for c in part.__mro__ if c.__module__.startswith("metaphor_allennlp."))
                own = (vars(c)["__init__"] for c in ours if "__init__" in vars(c))
                arguments = {each for init in own for each in inspect.signature(init).parameters}
                yield f"{base.__name__} {name}"
                for argument in arguments - {"self", "args", "kwargs"}:
                    yield f"{base.__name__} {name} {argument}"


def test_the_public_surface(allennlp):
    found = {*python_names(), *registered_names()}
    found |= {f"config {path.stem}" for path in configs.SHIPPED.glob("*.jsonnet")}
    found |= {f"table {path.stem}" for path in configs.SHIPPED.glob("reproduce/*.jsonnet")}
    for command in main._OURS:
        usage = allennlp(command, "--help")[1]
        flags = re.findall(r"(?:^  |, )(--?[a-z][\w-]*)", usage, re.MULTILINE)
        found |= {f"allennlp {command} {flag}" for flag in flags if flag not in ("-h", "--help")}
    assert found == set((FIXTURES / "public.txt").read_text().splitlines())
