"""Errors that the user can correct, and warnings. The commands print each as one line."""

import warnings

from metaphor_allennlp.core.safe_text import one_line

_FAILED_SAVE = ("inline_container.cc", "iostream error")  # What torch.save says, by its version.
_ONLY_IN_THE_FULL_INSTALL = ("distributed", "spacy", "torch")
FULL_INSTALL = "for the full install, run `pip install .` in the project's folder"


class MetaphorError(Exception):
    """Bad input or a missing resource. The message gives the place and the cause."""


class DataUnavailableError(MetaphorError):
    """A named file is not on this machine and cannot be downloaded."""


class EncoderUnavailableError(MetaphorError):
    """An encoder is not on this machine and cannot be downloaded."""


class MetaphorWarning(UserWarning):
    """The work goes on, but not quite as the user may expect."""


class LeftOutWarning(MetaphorWarning):
    """A file, or a part of one, is not counted. A study lists these in its results."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(name, reason)
        self.name, self.reason = name, reason

    def __str__(self) -> str:
        return one_line(f"{self.name}: {self.reason}")


class UnreadWarning(LeftOutWarning):
    """A file could not be read. The commands show it as an error, and go on with the others."""


def warn_unread(name: str, error: Exception) -> None:
    reason = describe(error).removeprefix(one_line(name)).lstrip(":, ")
    warnings.warn(UnreadWarning(name, reason), stacklevel=2)


def warn_left_out(name: object, reason: str) -> None:
    warnings.warn(LeftOutWarning(str(name), reason), stacklevel=2)


def warn(message: str) -> None:
    warnings.warn(one_line(message), MetaphorWarning, stacklevel=2)


def error_at(source: object, line: int, cause: str) -> MetaphorError:
    return MetaphorError(f"{source}, line {line}: {cause}")


def describe(error: Exception) -> str:
    if isinstance(error, MetaphorError):
        message = str(error)
    elif isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    elif isinstance(error, ModuleNotFoundError) and error.name in _ONLY_IN_THE_FULL_INSTALL:
        message = f"this needs {error.name}, which the light install lacks; {FULL_INSTALL}"
    elif isinstance(error, RuntimeError) and any(sign in str(error) for sign in _FAILED_SAVE):
        message = "weights could not be saved; is the disk full?"
    else:
        message = f"{type(error).__name__}: {error} (ALLENNLP_DEBUG=1 shows where)"
    return one_line(message)
