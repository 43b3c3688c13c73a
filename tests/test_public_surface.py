"""Everything in fixtures/public.txt must still exist, and what the manual shows must be there."""

import dataclasses
import inspect
import re

import reference
from tiny import FIXTURES

import metaphor_allennlp
from metaphor_allennlp.commands import main
from metaphor_allennlp.detection.detector import Detector
from metaphor_allennlp.experiments import configs
from metaphor_allennlp.study.outputs.folder import TABLES
from metaphor_allennlp.study.settings import Settings

ROOT = FIXTURES.parent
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


def arguments_of(part):
    """An argument that is built from a section of the config is followed by that section's."""
    for argument in reference.arguments_of(part):
        yield argument.name
        for inner in reference.sections_in(argument.annotation):
            yield from (f"{argument.name}.{nested}" for nested in arguments_of(inner))


def registered_names():
    for base, name, part in reference.registered():
        yield f"{base} {name}"
        yield from (f"{base} {name} {each}" for each in arguments_of(part))


def shown(names):
    """Keep the names whose every part, after the kind, stands as code in the manual."""
    pages = {*ROOT.glob("docs/*.md"), ROOT / "README.md", ROOT / "training_config/README.md"}
    text = "\n".join(page.read_text("utf-8") for page in pages - {reference.PAGE})
    code = " ".join(re.findall(r"```.*?```|`.+?`|<!--.*?-->", text, re.DOTALL))
    words = set(re.findall(r"[\w-]+", code))
    return {name for name in names if words.issuperset(re.split("[ .]", name)[1:])}


def test_the_page_of_registered_names_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "run scripts/reference.py"
    row = (
        "| `contrast_classifier` | [`EmbodiedBert`](../metaphor_allennlp/models/embodiedbert.py) |"
    )
    assert row in reference.page()


def test_the_public_surface(allennlp):
    found = {*python_names(), *registered_names()}
    found |= {f"config {path.stem}" for path in configs.SHIPPED.glob("*.jsonnet")}
    found |= {f"table {path.stem}" for path in configs.SHIPPED.glob("reproduce/*.jsonnet")}
    for command in main._OURS:
        usage = allennlp(command, "--help")[1]
        flags = re.findall(r"(?:^  |, )(--?[a-z][\w-]*)", usage, re.MULTILINE)
        found |= {f"allennlp {command} {flag}" for flag in flags if flag not in ("-h", "--help")}
    promised = set((FIXTURES / "public.txt").read_text().splitlines())
    assert promised - found == set() and shown(found) - promised == set()
