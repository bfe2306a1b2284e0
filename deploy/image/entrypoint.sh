#!/bin/sh
set -eu

cpu_has() {
    for feature; do
        grep -qw "$feature" /proc/cpuinfo || return 1
    done
}

if [ -d "$COMPILED_ZEN/x86-64-v3" ] && cpu_has avx2 fma bmi1 bmi2 abm movbe f16c; then
    export NUMBA_CPU_NAME=x86-64-v3 NUMBA_CPU_FEATURES=+avx2
fi
# numba ignores a cache that it can't write to, so the compiled Zen is copied off the read-only root.
mkdir -p "$NUMBA_CACHE_DIR"
cp -R "$COMPILED_ZEN/$NUMBA_CPU_NAME/." "$NUMBA_CACHE_DIR"
exec "$@"
