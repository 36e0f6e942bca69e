#!/usr/bin/env bash
# Install as users do, each way into a clean environment, and use the result from another folder.
set -euo pipefail
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

use_package() {
  python -m venv "$scratch/$1"
  "$scratch/$1/bin/pip" install -q "$2"
  cp scripts/use_package.py "$scratch/"
  (cd "$scratch" && "$1/bin/python" use_package.py)
}

python -m build --outdir "$scratch/dist" >"$scratch/build.log" 2>&1 || { cat "$scratch/build.log"; exit 1; }
use_package wheel "$scratch"/dist/*.whl
use_package git "git+file://$root"

jupyter-repo2docker --no-build --user-id 1000 --user-name jovyan . >"$scratch/Dockerfile" 2>&1
for file in requirements.txt postBuild start; do grep -q "binder/$file" "$scratch/Dockerfile"; done
python -m venv "$scratch/binder"
(
  export PATH="$scratch/binder/bin:$PATH" JUPYTERLAB_WORKSPACES_DIR="$scratch/workspaces"
  pip install -q -r binder/requirements.txt
  binder/postBuild
  binder/start jupyter execute notebooks/01_label_distributions.ipynb
)
echo "The wheel, the git install and the Binder environment work."
