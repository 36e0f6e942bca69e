"""``python -m ldl_lit.datasets [NAME ...]`` fetches benchmark files ahead of time."""

import sys

from ldl_lit.datasets.benchmarks import BENCHMARKS, fetch_dataset

try:
    for name in sys.argv[1:] or [name for name, checksum in BENCHMARKS.items() if checksum]:
        print(fetch_dataset(name))
except (OSError, ValueError) as error:
    sys.exit(str(error))
