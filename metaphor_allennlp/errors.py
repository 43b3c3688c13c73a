"""Errors that the user can mend. The commands print each as one message, with no traceback."""


class MetaphorError(Exception):
    """Bad input or a missing resource. The message gives the place and the cause."""


class DataUnavailableError(MetaphorError):
    """A named file is not on this machine and cannot be downloaded."""


def error_at(source: object, line: int, cause: str) -> MetaphorError:
    return MetaphorError(f"{source}, line {line}: {cause}")
