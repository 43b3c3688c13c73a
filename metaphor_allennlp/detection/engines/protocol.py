"""What a detector needs of a model."""

from typing import Any, Protocol

from metaphor_allennlp.detection.engines.capabilities import Capabilities

Columns = dict[str, list[Any]]  # By name, a value for each word of one sentence.


class Engine(Protocol):
    capabilities: Capabilities

    def __call__(self, sentences: list[list[str]], explain: bool) -> list[Columns]:
        """Each sentence's scores and further values, for every word alike. `explain`
        adds those that take longer, such as `basic` and `contextual`. No sentence is empty."""
