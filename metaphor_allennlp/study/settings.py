"""The options of a study."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.labels.mapping_names import target_names
from metaphor_allennlp.core.text.folders import expanded
from metaphor_allennlp.detection.marker import check_threshold
from metaphor_allennlp.detection.parts_of_speech import parse_tags
from metaphor_allennlp.detection.selection import check_levels
from metaphor_allennlp.study.coding.codebook import split_list
from metaphor_allennlp.study.words import USUAL_LEVELS, Levels

PathName = str | Path
Topics = Mapping[str, str | Iterable[str]] | Iterable[str] | str

SOURCE_LEVELS = ("family", "domain")
_EXAMPLES = {"topic": "ECONOMY=economy,inflation,trade", "source": "CONFLICT=war,game"}
SMALLEST_SAMPLE, USUAL_SAMPLE = 10, 200  # Words a group.
_MOST_BY_DEFAULT = 10_000  # Words in the whole sample. Nobody would check more.


@dataclass(frozen=True)
class Settings:
    """`study`'s options, as study.json records them. docs/study.md describes each."""

    group_by: str | None = None
    metadata: str | None = None
    unit: str | None = None
    time: str | None = None
    reference: str | None = None
    topics: Mapping[str, list[str]] = field(default_factory=dict)
    sources: Mapping[str, list[str]] = field(default_factory=dict)
    source_level: str = "family"
    min_salience: float = USUAL_LEVELS.salience
    min_mapping_score: float = USUAL_LEVELS.mapping_score
    min_novelty: float | None = None
    count_copies: bool = False
    codebook: str | None = None
    checked: Sequence[str] = ()
    sample_size: int = USUAL_SAMPLE
    seed: int = 13
    text_column: str | None = None
    encoding: str | None = None
    # These decide the marks.
    model: str = "base"
    threshold: float | None = None
    language: str | None = None
    scheme: str | None = None
    pos: list[str] | None = None
    spacy_model: str | None = None
    lexicon: str | None = None
    pretokenized: bool = False
    explain: bool = False
    precision: str = "auto"
    encoder: str | None = None

    @staticmethod
    def named(**options: Any) -> dict[str, Any]:
        """Tidy the keywords that a program gives, with paths and lists in any usual form."""
        given: dict[str, Any] = {
            k: str(v) if isinstance(v, Path) else v for k, v in options.items() if v is not None
        }
        if "pos" in given:
            given["pos"] = sorted(parse_tags(given["pos"]))
        given["checked"] = list(expanded(path_names(given.get("checked", ()))))
        for name in ("topic", "source"):
            one, many = (given.pop(key, ()) for key in (name, f"{name}s"))
            if lists := _named_lists(name, one) | _named_lists(name, many):
                given[f"{name}s"] = lists
        return given

    def changed(self, named: Mapping[str, Any], forget: str | Iterable[str] = ()) -> "Settings":
        """Apply the options that were named, and set those in `forget` back to their defaults."""
        defaults, dropped = Settings().to_dict(), {}
        for typed in split_list(forget if isinstance(forget, str) else ",".join(forget)):
            name = typed.strip("-").lower().replace("-", "_")
            if (name := name if name in defaults else f"{name}s") not in defaults:
                raise MetaphorError(f"--forget: a study has no option {typed}")
            dropped[name] = defaults[name]
        settings = replace(self, **dropped | dict(named))
        check_threshold(settings.threshold)
        check_levels(novelty=settings.min_novelty, **settings.levels._asdict())
        if settings.source_level not in SOURCE_LEVELS:
            raise MetaphorError(f"--source-level must be {' or '.join(SOURCE_LEVELS)}")
        if settings.sample_size < SMALLEST_SAMPLE or settings.seed < 0:
            raise MetaphorError(
                f"--sample-size must be {SMALLEST_SAMPLE} or more, and --seed 0 or more"
            )
        return settings

    def sample_size_among(self, groups: int) -> int:
        """The usual size shrinks where there are very many groups. Any other is taken as given."""
        if self.sample_size != USUAL_SAMPLE:
            return self.sample_size
        return min(USUAL_SAMPLE, max(SMALLEST_SAMPLE, _MOST_BY_DEFAULT // groups))

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def levels(self) -> Levels:
        return Levels(self.min_salience, self.min_mapping_score)

    @property
    def tables(self) -> list[Path]:
        """The user's own tables, which are no texts and must never be replaced."""
        names = (self.metadata, self.codebook, self.lexicon, *self.checked)
        return [Path(name).expanduser() for name in names if name]


def path_names(paths: PathName | Iterable[PathName]) -> list[str]:
    return [str(paths)] if isinstance(paths, str | Path) else list(map(str, paths))


def _named_lists(option: str, given: Topics) -> dict[str, list[str]]:
    """Read `--topic` or `--source`: a dict of lists, or texts such as `ECONOMY=economy,trade`."""
    if isinstance(given, Mapping):
        pairs = list(given.items())
    else:
        pairs = [
            text.partition("=")[::2] for text in ([given] if isinstance(given, str) else given)
        ]
    topics: dict[str, list[str]] = {}
    for name, words in pairs:
        listed = split_list(words) if isinstance(words, str) else list(words)
        if not (name.strip() and listed):
            raise MetaphorError(
                f"--{option} {name}: needs a name and a list, as in {_EXAMPLES[option]}"
            )
        for each in listed:
            is_whole = option == "source" or each.lower() in target_names()
            topics.setdefault(name.strip(), []).extend([each] if is_whole else each.split())
    return topics
