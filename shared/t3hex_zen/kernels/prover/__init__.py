"""The kernels of the prover for T-3 Hex."""
