"""An engine whose answers can be read off a table."""

from dataclasses import dataclass

from metaphor_allennlp.core.lexicons.norms import DIMENSIONS
from metaphor_allennlp.detection import loading
from metaphor_allennlp.detection.engines.capabilities import Capabilities

_VALUES = dict.fromkeys(("pos", "novelty", "domain", "domain_family"), ["en"])
ENGLISH = Capabilities("en", ["en"], {"broad": 0.5}, _VALUES)
MANY = Capabilities("en", ["en", "es", "ja", "ko"], {"broad": 0.5, "strict": 0.3}, _VALUES)
PLAIN = Capabilities("en", ["en"], {"default": 0.5}, {})

TEXT = "Prices soared up, and we will take a plunge."
SPANISH = (
    "La economía se hunde, y los precios vuelan por las nubes. El gobierno no sabe cómo frenar "
    "la caída, y los ciudadanos ya no pueden con el peso de los impuestos."
)

_COLUMNS = ("scores", "strict_scores", "pos", "novelty")
_WORDS = {
    "soared": (0.9, 0.1, "VERB", -0.25),
    "up": (0.9, 0.1, "ADV", 0.9),
    "will": (0.9, 0.1, "VERB", 0.9),
    "take": (0.9, 0.1, "VERB", -0.5),
    "plunge": (0.9, 0.4, "NOUN", 0.5),
    "hunde": (0.9, 0.4, "VERB", 0.5),
    ",": (0.9, 0.9, "PUNCT", 0.9),
}


@dataclass
class Engine:
    capabilities: Capabilities

    def __call__(self, sentences, explain):
        return [self._columns(words, explain) for words in sentences]

    def _columns(self, words, explain):
        rows = [_WORDS.get(word, (0.1, 0.1, "NOUN", 0.9)) for word in words]
        found = dict(zip(_COLUMNS, map(list, zip(*rows, strict=True)), strict=True))
        found |= {"domain": ["MOVEMENT"] * len(words), "domain_family": ["motion"] * len(words)}
        names = [
            "scores",
            *(f"{n}_scores" for n in [*self.capabilities.schemes][1:]),
            *self.capabilities.values,
        ]
        norms = [dict.fromkeys(DIMENSIONS, 2.5)] * len(words)
        explained = {"basic": norms, "contextual": norms} if explain else {}
        return {name: found[name] for name in names} | explained


def install(monkeypatch, capabilities=None, engine=None):
    """Every model is then this one."""
    monkeypatch.setattr(loading, "LoadedModel", lambda *_: engine or Engine(capabilities))
