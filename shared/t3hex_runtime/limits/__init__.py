"""Rate limits, stream limits and load shedding."""
