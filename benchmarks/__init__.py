"""Accuracy and speed, beside the peers: `python -m benchmarks`. docs/benchmarks.md gives the methods."""
