"""A methods paragraph for a paper, filled in from what a study did, with the works to cite."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from metaphor_allennlp.core.version import __version__
from metaphor_allennlp.detection.engines.model_files import SHIPPED
from metaphor_allennlp.study.inputs.units import TEXT
from metaphor_allennlp.study.names import counted, listed
from metaphor_allennlp.study.outputs.record import models_of, settings_of
from metaphor_allennlp.study.outputs.summary import counted_metaphors
from metaphor_allennlp.study.statistics import keyness, trends
from metaphor_allennlp.study.statistics.items import MAPPING, SOURCE, share_having

if TYPE_CHECKING:
    from metaphor_allennlp.study.results import Study

# The percentages of right sources and right targets among the salient metaphors of `mappings/test`.
# Each key is the start of a shipped model's checksum. A test compares them with `results/`.
ACCURACY = {"cfdb1d76c439": (61, 58), "dd42be273f2b": (69, 64), "b50d36c45d31": (63, 24)}

_WORKS = {
    "Cohen 1960": "A coefficient of agreement for nominal scales. Educational and Psychological "
    "Measurement 20.",
    "Gries 2008": "Dispersions and adjusted frequencies in corpora. International Journal of "
    "Corpus Linguistics 13.",
    "Holm 1979": "A simple sequentially rejective multiple test procedure. Scandinavian Journal "
    "of Statistics 6.",
    "Krippendorff 2004": "Content Analysis: An Introduction to Its Methodology, 2nd edition. Sage.",
    "Rayson and Garside 2000": "Comparing corpora using frequency profiling. Workshop on "
    "Comparing Corpora.",
    "Rayson et al. 2004": "The UCREL semantic analysis system. LREC workshop Beyond Named Entity "
    "Recognition.",
    "Steen et al. 2010": "A Method for Linguistic Metaphor Identification: From MIP to MIPVU. "
    "John Benjamins.",
    "Westfall and Young 1993": "Resampling-Based Multiple Testing. Wiley.",
}


def paragraph(study: "Study") -> str:
    parts = (_of_the_marks(study), _of_the_coding(study), _of_the_statistics(study))
    text = " ".join(sentence for part in parts for sentence in part)
    works = [f"{name}. {work}" for name, work in _WORKS.items() if name in text]
    software = f"metaphor-allennlp {__version__}. Its NOTICE.md credits the models' training data."
    return "\n".join([text, "", "To cite:", software, *works, ""])


def _of_the_marks(study: "Study") -> Iterator[str]:
    corpus, settings, models = study.corpus, settings_of(study), models_of(study.corpus)
    size = f"{counted(len(corpus.texts), 'text')} ({counted(int(corpus.sizes.sum()), 'word')})"
    groups = f", in {len(corpus.groups):,} groups by {settings['group_by']}"
    yield f"We analysed {size}{groups if len(corpus.groups) > 1 else ''}."
    names = [f"{m['name']} (SHA-256 {m['checksum'][:12]})" if m else "unknown" for m in models]
    threshold = f" and a threshold of {settings['threshold']:g}" if settings["threshold"] else ""
    yield (
        "Metaphorically used words were identified automatically by metaphor-allennlp "
        f"{__version__}, with the model {listed(names, ' or ')}{threshold}."
    )
    is_shipped = all(model and model["name"] in SHIPPED for model in models)
    if is_shipped and {kind.scheme for kind in corpus.texts.distinct_kinds} == {"broad"}:
        yield "It follows MIPVU, as in the VU Amsterdam Metaphor Corpus (Steen et al. 2010)."
    if settings["pos"]:
        yield f"Only words tagged {', '.join(settings['pos'])} were judged."
    if settings["min_novelty"] is not None:
        yield f"Only metaphors with a novelty of at least {settings['min_novelty']:g} were counted."
    if level := corpus.texts.kinds[0].selection.get("min_salience"):
        yield f"Only metaphors with a salience of at least {level:g} were counted."
    has_salience = corpus.has("salience")
    if is_shipped and SOURCE in study.items:
        yield (
            "Source domains were assigned by a classifier and a model-labelled lexicon. The counts "
            "by domain leave out light words such as make and thing, and words with the same "
            "source and target."
        )
    if has_salience:
        yield (
            "Counts by domain and mapping take only salient metaphors: those that the model gave "
            f"a chance of at least {corpus.levels.salience:g} of being coded by an analyst."
        )
    if items := study.items.get(MAPPING):
        how = (
            "Salience and target domains were predicted by a classifier trained on model-labelled "
            "passages"
            if has_salience
            else "A metaphor's target domain is the semantic field (after USAS; Rayson et al. "
            "2004) of the word that the model took it to be about"
        )
        share = f"{share_having(items):.0%} of {counted_metaphors(corpus)}"
        scored = (
            f", with a mapping score of at least {corpus.levels.mapping_score:g} (the product of "
            "the model's chances for the two). Only these were counted as mappings"
            if corpus.has("mapping_score")
            else ""
        )
        yield f"{how}; {share} had both a source and a target{scored}."
        yield from filter(None, (_accuracy(model) for model in models if model))


def _accuracy(model: dict[str, str]) -> str | None:
    if (measured := ACCURACY.get(model["checksum"][:12])) is None:
        return None
    return (
        f"On held-out, model-labelled passages, {model['name']} had the right source family for "
        f"{measured[0]}% of the salient metaphors, and the right target for {measured[1]}%, "
        "counting a missing one as wrong."
    )


def _of_the_coding(study: "Study") -> Iterator[str]:
    for name, words in study.settings.topics.items():
        yield f"The target {name} was defined by the topic words or domains {', '.join(words)}."
    for name, members in study.settings.sources.items():
        yield f"The source {name} was made up of {', '.join(members)}."
    if study.settings.codebook or study.settings.lexicon:
        yield "Our own codebook replaced these assignments for the lemmas that it lists."
    for coder in dict.fromkeys(label.coder for label in study.materials.asked):
        count = counted(sum(each.coder == coder for each in study.materials.asked), "marked word")
        yield f"The language model {coder} coded {count}, in place of the first model."
    if not study.decisions:
        yield "The marks were not checked manually."
        return
    checked = sum(row["checked_metaphors"] for row in study.groups)
    yield (
        f"We checked {counted(len(study.decisions), 'word')} manually, which covers {checked:,} of "
        f"the {study.corpus.marked.sum():,} metaphors counted; our labels replaced the model's."
    )
    for row in [each for each in study.agreement if each["variable"] == "label"][:1]:
        shared = f"on {counted(row['shared_words'], 'word')} that more than one coder labelled"
        if row["kappa"] is not None:
            yield f"Cohen's kappa (Cohen 1960) was {row['kappa']:.2f}, {shared}."
        elif row["alpha"] is not None:
            yield f"Krippendorff's alpha (Krippendorff 2004) was {row['alpha']:.2f}, {shared}."
    if study.agreement and study.sampled:
        yield "In agreement, each sampled word was weighted by the size of its stratum."
    if any(row.get("checked_rate") is not None for row in study.groups):
        yield (
            f"Corrected rates were estimated from a random sample of {len(study.sampled):,} of "
            "those words, stratified by group and by the model's mark, with beta-binomial "
            "intervals."
        )
    if names := {row["mapping"] for row in study.checked_mappings}:
        yield (
            f"For {counted(len(names), 'mapping')}, we corrected the counts from a random sample "
            "of their lines, with beta-binomial intervals. That does not add the metaphors that "
            "the model missed or gave to another mapping."
        )


def _of_the_statistics(study: "Study") -> Iterator[str]:
    unit = study.units.name
    units = "texts" if unit == TEXT else f"values of {unit}"
    yield f"Rates are per 1,000 words. {study.units.statement}"
    if any(row["rate_low"] is not None for row in study.groups):
        yield f"Their 95% intervals are Wilson's, widened by a jackknife over {units}."
    if study.keyness:
        tested = len({(row["kind"], row["item"]) for row in study.keyness})
        yield (
            f"We tested {tested:,} mappings, domains and lemmas, each with at least "
            f"{keyness.FEWEST_USES} marks, for keyness, by a two-sided studentised permutation "
            f"test over {units} (seed {study.settings.seed}). The family-wise error rate was held "
            "at 5% by the step-down method (Westfall and Young 1993), and by Bonferroni's over "
            "groups. Log-likelihood (Rayson and Garside 2000) and DP (Gries 2008) are given as "
            "descriptions."
        )
    if (study.keyness or study.trends) and MAPPING in study.items:
        yield "A mapping was tested by its source's share of the metaphors with its target."
    if (study.keyness or study.trends) and (copied := int(study.corpus.is_copy.sum())):
        yield f"The tests left out {counted(copied, 'word')} that repeated an earlier text."
    if study.trends:
        yield (
            f"Trends are Poisson regressions on {study.settings.time}, with standard errors from a "
            f"jackknife over {units}, for items with at least {trends.FEWEST_USES} marks, and are "
            "corrected for multiple testing (Holm 1979)."
        )
    if study.reference_texts:
        size = counted(len(study.reference_texts), "text")
        yield f"The reference corpus was {study.settings.reference} ({size}), with unchecked marks."
