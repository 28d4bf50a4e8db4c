"""The server's settings, from environment variables. docs/hosting.md lists them."""

import os
from pathlib import Path

MB = 1_000_000


def home() -> Path:
    return Path(os.environ.get("PERCEPCORE_HOME") or Path.home() / ".percepcore")


def keep_days() -> float:
    return _number("KEEP_DAYS", 30)


def store_bytes() -> float:
    return _number("STORE_MB", 10_000) * MB


def study_bytes() -> float:
    return _number("STUDY_MB", 1_000) * MB


def cache_bytes() -> float:
    return _number("CACHE_MB", 400) * MB


def heavy_jobs() -> int:
    return max(1, int(_number("HEAVY_JOBS", (os.cpu_count() or 2) // 2)))


def _number(name: str, default: float) -> float:
    return float(os.environ.get(f"PERCEPCORE_{name}") or default)
