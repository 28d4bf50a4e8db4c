"""Timings of percepcore beside its peers. Run ``python -m benchmarks [suite ...]``."""
