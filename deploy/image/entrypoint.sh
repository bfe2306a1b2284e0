#!/bin/sh
# numba ignores a cache that it can't write to, so the compiled Zen is copied off the read-only root.
set -eu
mkdir -p "$NUMBA_CACHE_DIR"
cp -R "$COMPILED_ZEN/." "$NUMBA_CACHE_DIR"
exec "$@"
