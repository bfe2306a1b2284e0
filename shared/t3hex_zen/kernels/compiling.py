"""How a kernel is compiled and cached."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import extending

F = TypeVar("F", bound=Callable[..., Any])

int64 = cast(Callable[[Any], int], np.int64)
"""Widens a constant or a small integer, which numba would otherwise compile each callee again for."""

boolean = cast(Callable[[bool], bool], np.bool_)
"""Widens True or False, for the same reason as `int64`."""

intrinsic = cast(Callable[[Callable[..., Any]], Callable[..., Any]], extending.intrinsic)
"""Makes LLVM code callable from a kernel. The call leaves out the function's first parameter."""

# Kernels only borrow their caller's arrays, so counting references (`_nrt`) would be pure cost.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "fastmath": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,
}


def _digest_of_kernels() -> str:
    sources = sorted(path.read_bytes() for path in Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(sources)).hexdigest()[:12]


_DIGEST = _digest_of_kernels()


def kernel(function: F) -> F:
    """Decorates a function that Python or other kernels call. It is compiled on first use and cached on disk."""
    # numba checks only the function's own file, though the cached code holds its callees from other files.
    # It names the cache entry after the function, so this makes an edit to any kernel miss the cache.
    function.__qualname__ += f"_{_DIGEST}"
    try:
        return cast(F, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # Neither the package nor the user's cache folder can be written.
        return cast(F, numba.njit(**_OPTIONS)(function))


def part(function: F) -> F:
    """Decorates a function that is inlined into kernels. Python cannot call it."""
    options: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True, "forceinline": True}
    return cast(F, numba.njit(**options)(function))


def routine(function: F) -> F:
    """Decorates a function that only kernels call, and that is too large to inline."""
    options: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}
    return cast(F, numba.njit(**options)(function))


def step(function: F) -> F:
    """Decorates a function whose body is pasted into its one caller.

    numba optimises all of a function's callees again, so each layer of `part` above the H-search would take seconds.
    """
    return cast(F, numba.njit(inline="always", **_OPTIONS)(function))
