"""Holds a column as its distinct values, and a small number for each row."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

Coded = tuple[list[Any], np.ndarray]  # The distinct values, and each row's place among them.

_ROWS_AT_ONCE = 1 << 20


class Dictionary(dict[Any, int]):
    """Numbers values in the order in which they come. With `any_type`, they may be lists too."""

    def __init__(self, known: Iterable[Any] = (), any_type: bool = False) -> None:
        self._any_type = any_type
        self.codes(known)

    def __missing__(self, key: Any) -> int:
        self[key] = number = len(self)
        return number

    def codes(self, values: Iterable[Any]) -> np.ndarray:
        """Give each value's number, in the smallest type that holds all the numbers so far."""
        keys = map(_as_key, values) if self._any_type else values
        numbers = np.fromiter(map(self.__getitem__, keys), np.uint32)
        return numbers.astype(np.min_scalar_type(len(self)))

    def listed(self) -> list[Any]:
        return [json.loads(k[0]) if self._any_type and type(k) is tuple else k for k in self]


def _as_key(value: Any) -> Any:
    """Use JSON, since a list cannot be a key, and a dict takes 1 and True for the same one."""
    return value if value is None or isinstance(value, str) else (json.dumps(value),)


def coded(values: Iterable[Any]) -> Coded:
    """Give the distinct values, in the order in which they come, and each one's place."""
    codes = (dictionary := Dictionary()).codes(values)
    return dictionary.listed(), codes.astype(int)


def as_they_come(values: list[Any], codes: np.ndarray) -> Coded:
    """Drop the values that no row has, and number the others in the order of their first rows."""
    firsts = np.full(len(values), len(codes))
    for start in range(0, len(codes), _ROWS_AT_ONCE):
        own = codes[start : start + _ROWS_AT_ONCE]
        np.minimum.at(firsts, own, np.arange(start, start + len(own)))
    order = np.argsort(firsts)
    used = order[firsts[order] < len(codes)].tolist()
    return [values[n] for n in used], np.argsort(order).astype(codes.dtype)[codes]


def edges_of(sizes: Any) -> np.ndarray:
    """Give where each of some consecutive stretches starts, and then where the last one ends."""
    return np.append(0, np.cumsum(sizes, dtype=int))


def split_by(codes: np.ndarray, count: int) -> list[np.ndarray]:
    """For each code below `count`, the places that have it, in order."""
    ends = np.cumsum(np.bincount(codes, minlength=count))
    return np.split(np.argsort(codes, kind="stable").astype(np.int32), ends[:-1])
