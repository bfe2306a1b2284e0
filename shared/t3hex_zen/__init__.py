"""Zen, the engine: pure computation, with the caller's `keep_thinking` as its only clock."""

from t3hex_zen.engine import choose_move, warm_up

__all__ = ["choose_move", "warm_up"]
