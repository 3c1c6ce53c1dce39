"""The test suite's random kills, many times over: `python -m benchmarks.kills [N]`."""

import sys

from tests.faults.kills import main

if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
