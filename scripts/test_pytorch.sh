#!/usr/bin/env bash
# Runs the PyTorch and real-model tests on the build that `./run.sh test` leaves.
# A CPU build of PyTorch is installed into build/torch with micromamba, mamba or conda, because
# PyPI's build brings gigabytes of CUDA libraries. To use your own instead, set OGIVE_TORCH_PYTHON to
# an interpreter of python3's version that has torch, transformers, pytest and ml_dtypes.
set -euo pipefail
cd "$(dirname "$0")/.."

version_of() { "$1" -c 'import sys; print(*sys.version_info[:2], sep=".")'; }
version=$(version_of build/venv/bin/python)

python=${OGIVE_TORCH_PYTHON:-build/torch/bin/python}
if [[ -z ${OGIVE_TORCH_PYTHON:-} && ! -e build/torch/complete-$version ]]; then
  installer=$(type -P micromamba || type -P mamba || type -P conda || true)
  if [[ -z $installer ]]; then
    echo "SKIPPED the PyTorch tests: install micromamba, or see the top of $0" >&2
    exit 0
  fi
  echo "Installing a CPU build of PyTorch into build/torch"
  rm -rf build/torch
  "$installer" create --quiet --yes --prefix "$PWD/build/torch" --override-channels \
    --channel conda-forge "python=$version" 'pytorch-cpu>=2.10' transformers pytest ml_dtypes
  touch "build/torch/complete-$version"
fi
if [[ $(version_of "$python") != "$version" ]]; then
  echo "The extension is built for Python $version, but $python is $(version_of "$python")" >&2
  exit 2
fi

# The tests would skip if these were missing.
"$python" -c 'import torch, transformers'
"$python" -m pytest --quiet -m 'torch or models' python/tests/test_{torch,dtensor,models}.py
