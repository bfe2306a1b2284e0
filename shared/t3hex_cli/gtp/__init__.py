"""The Go Text Protocol as Hex programs speak it: Zen as an engine, and matches between any two engines."""
