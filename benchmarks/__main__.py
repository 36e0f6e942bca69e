"""Run the benchmark's parts, print their tables and keep them in build/bench."""

import argparse
import os
import platform
from pathlib import Path

from benchmarks import calls, course, extras, growth, loading, peers, rivals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", required=True, help="the Python that has python-ldl")
    parser.add_argument("parts", nargs="*", help="all of them by default")
    arguments, folder = parser.parse_args(), Path("build/bench")
    parts = {
        "peers": lambda: peers.race(arguments.peers),
        "rivals": lambda: rivals.rivals(arguments.peers),
        "floor": peers.floor,
        "trees": peers.trees,
        "estimators": growth.estimators,
        "growth": lambda: growth.growth(folder / "growth.png"),
        "large": growth.large,
        "measures": calls.measures,
        "reports": calls.reports,
        "teaching": calls.teaching,
        "readers": loading.readers,
        "imports": loading.imports,
        "ordered": extras.ordered,
        "missing": extras.missing,
        "enhancement": extras.enhancement,
        "coverage": extras.coverage,
        "parallel": course.parallel,
        "explorers": course.explorers,
        "notebooks": course.notebooks,
        "one_core": course.one_core,
    }
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no part called {unknown.pop()}; choose from {', '.join(parts)}")
    folder.mkdir(parents=True, exist_ok=True)
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in arguments.parts or parts:
        table = parts[name]()
        table.to_csv(folder / f"{name}.csv", index=False)
        print(f"\n{name}\n{table.to_string(index=False, float_format='{:.4g}'.format)}", flush=True)


if __name__ == "__main__":
    main()
