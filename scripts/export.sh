#!/usr/bin/env bash
# Write the flat modules of ldl_lit from the notebooks of the current folder's project.
set -euo pipefail
nbdev-export
rm -f ldl_lit/_modidx.py
ruff check -q --select I,RUF022 --fix ldl_lit/*.py
ruff format -q ldl_lit/*.py
