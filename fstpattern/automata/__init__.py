"""Weighted automata over words: induce, prune, scan, export and draw."""
