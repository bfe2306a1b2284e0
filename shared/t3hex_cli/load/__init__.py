"""Simulated players, for `t3hex load` and the benchmarks."""
