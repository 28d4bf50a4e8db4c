"""Print each suite's table. A suite is a module here whose ``run()`` yields rows."""

import importlib
import os
import sys

SUITES = ["reading", "listeners", "measures", "sparse", "audio", "pages", "load"]

# One thread for every contender. The libraries read these when they load.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"

if __name__ == "__main__":
    from benchmarks.harness import Row

    for suite in sys.argv[1:] or SUITES:
        print(f"\n## {suite.capitalize()}\n\n{Row.HEADER}")
        for row in importlib.import_module(f"benchmarks.{suite}").run():
            print(row, flush=True)
