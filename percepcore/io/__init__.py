"""Files to typed data, and tables to files.

Reading goes one way: bytes -> ``grid`` of cells -> ``table`` under its header -> ``guess`` the roles -> ``assemble``.
"""

from percepcore.io.read import read_metrics, read_test

__all__ = ["read_metrics", "read_test"]
