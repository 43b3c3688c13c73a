"""The examples in docs/extending.md, as they stand there."""

import json
import re
from pathlib import Path

import pytest
import tiny
from allennlp.common import Registrable

PAGE = (Path(__file__).parent.parent / "docs" / "extending.md").read_text()
PARTS = re.findall(r"```python\n(.*?)```\s*```jsonnet\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize(("number", "name"), [(0, "word_length"), (1, "shift"), (2, "starred")])
def test_an_example_trains_and_detects(allennlp, roberta, tmp_path, monkeypatch, number, name):
    code, config = PARTS[number]
    Path(f"my_{name}.py").write_text(code)
    Path("mine.jsonnet").write_text(config)
    Path("starred.txt").write_text("Rumours poisoned* the debate\n\nWe ate\n")
    monkeypatch.syspath_prepend(tmp_path)
    small = tiny.config(tmp_path / "mine", roberta)
    if name == "starred":
        small |= {"train_data_path": "starred.txt", "validation_data_path": None}
    Path("small.json").write_text(json.dumps(small))
    try:
        assert allennlp("train", "small.json", "--include-package", f"my_{name}")[0] == 0
        assert f'"{name}"' in Path("runs/small/config.json").read_text()
        assert allennlp("detect", "starred.txt", "--model", "runs/small")[0] == 0
    finally:
        for registered in Registrable._registry.values():
            registered.pop(name, None)
