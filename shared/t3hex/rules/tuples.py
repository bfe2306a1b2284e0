"""A quick way to make the few named tuples that every move makes."""

from typing import Any, Protocol, TypeVar, cast

T = TypeVar("T", bound=tuple[Any, ...])


class _Builder(Protocol):
    def __call__(self, kind: type[T], fields: tuple[object, ...], /) -> T: ...


built = cast(_Builder, tuple.__new__)
"""`built(Kind, (a, b))` is `Kind(a, b)` in under half the time. Every field must be given."""
