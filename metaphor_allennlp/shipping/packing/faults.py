"""AllenNLP's complaints about a config, as errors that name it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from allennlp.common.checks import ConfigurationError

from metaphor_allennlp.core.errors import MetaphorError


@contextmanager
def config_faults(source: object) -> Iterator[None]:
    """Report AllenNLP's complaints as errors that name `source`, the config or the model."""
    try:
        yield
    except (ConfigurationError, TypeError, ValueError, KeyError) as error:
        if os.environ.get("ALLENNLP_DEBUG"):
            raise
        cause = str(error).partition("If your registered class")[0]
        raise MetaphorError(f"{source}: {cause}") from error
