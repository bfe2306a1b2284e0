"""Decides commands and commits their events."""
