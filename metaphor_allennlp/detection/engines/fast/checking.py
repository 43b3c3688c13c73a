"""Builds a model, and checks the build against the model's float32 outputs for a few sentences.

A library's int8 kernels differ by processor, and a faulty one gives wrong scores with no error.
"""

from typing import NamedTuple

import numpy

from metaphor_allennlp.compat.memory import release_memory
from metaphor_allennlp.detection.engines.fast.backend import CPU, FastPathError
from metaphor_allennlp.detection.engines.fast.compiling import Builder
from metaphor_allennlp.detection.engines.fast.engine import FastEngine
from metaphor_allennlp.detection.engines.head_decoding import LOGITS
from metaphor_allennlp.detection.engines.packed import Arrays, Check, PackedModel

# Metaphors and literal uses, words of several pieces, and lengths that make a batch need padding.
SENTENCES = [
    text.split()
    for text in (
        "The inquiry unearthed a tangled web of debts , and confidence in the bank evaporated .",
        "She rinsed the muddy potatoes and put them in a saucepan on the stove .",
        "Their proposal sailed through the committee but stalled in 1998 .",
        "A grey heron stood in the shallow water near the bridge .",
        "Grief swallowed him whole .",
    )
]

# An error is the root mean square of a head's differences, as a share of its outputs' spread.
# Rounding to int8 gives the shipped models under 0.1, and dropping negative weights over 1.
_TOLERANCE = 0.25
_LEAST_SPREAD = 0.1  # An untrained head gives nearly the same for every word.


class CheckedBuild(NamedTuple):
    parts: Arrays
    engine: FastEngine
    fault: str | None = None  # What to tell the user, if int8 was asked for and failed.


def checked_build(
    model: PackedModel, encoder: str | None = None, device: str = CPU, int8: bool = True
) -> CheckedBuild:
    """Builds in int8 if that is asked for and passes the check, and otherwise in float32.

    A model with no check of its own is compared with its float32 graph. If float32 fails the
    model's own check, this raises `FastPathError`.
    """
    builder, check, fault = Builder(model, encoder), model.check, None
    if int8:
        check = check or Check(SENTENCES, FastEngine(builder.parts(False)).outputs(SENTENCES))
        release_memory()
        try:
            return _verified(builder.parts(True), device, check, "int8")
        except FastPathError as error:
            fault = f"{error}, so the model runs in float32, which is slower"
    try:
        return _verified(builder.parts(False), device, check, "float32")._replace(fault=fault)
    except _MismatchError as error:
        raise FastPathError(
            "the fast engine does not give the scores that were saved with the model (is the "
            "encoder the one that it was trained with?)"
        ) from error


def error_of(found: Arrays, expected: Arrays) -> float:
    """The largest error of any head that both have. It is NaN if an output is not a number."""
    errors = []
    for name in expected.keys() & found.keys() | {LOGITS}:
        if name not in expected or expected[name].shape != found[name].shape:
            return numpy.inf
        if (numbers := expected[name].astype(numpy.float32)).size:
            spread = max(numbers.var(0).mean() ** 0.5, _LEAST_SPREAD)
            errors.append(numpy.square(found[name] - numbers).mean() ** 0.5 / spread)
    return float(numpy.max(errors))


class _MismatchError(FastPathError):
    """A build ran, and its outputs are wrong."""


def _verified(parts: Arrays, device: str, check: Check | None, precision: str) -> CheckedBuild:
    engine = FastEngine(parts, device)
    if check and not error_of(engine.outputs(check.sentences), check.outputs) <= _TOLERANCE:
        raise _MismatchError(f"{precision} gives wrong scores with this model on this processor")
    return CheckedBuild(parts, engine)
