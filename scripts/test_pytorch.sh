#!/usr/bin/env bash
# Runs the PyTorch and real-model tests on the build that `./run.sh test` leaves.
# A CPU build of PyTorch is installed into build/torch with micromamba, mamba or conda, because
# PyPI's build brings gigabytes of CUDA libraries. To use your own instead, set OGIVE_TORCH_PYTHON to
# an interpreter of python3's version that has the packages named below.
# With --oldest, the release that pyproject.toml names is tested, without the real models.
set -euo pipefail
cd "$(dirname "$0")/.."

version_of() { "$1" -c 'import sys; print(*sys.version_info[:2], sep=".")'; }
version=$(version_of build/venv/bin/python)

prefix=build/torch requirement='pytorch-cpu>=2.10' marks='not wheel'
if [[ ${1:-} == --oldest ]]; then
  prefix=build/torch-oldest requirement=pytorch-cpu=2.10 marks='not wheel and not models'
fi
packages=("python=$version" "$requirement" transformers pytest ml_dtypes mpmath scipy pandas xarray
  dask-core onnx onnxruntime pip)

python=${OGIVE_TORCH_PYTHON:-$prefix/bin/python}
if [[ -z ${OGIVE_TORCH_PYTHON:-} && $(cat $prefix/complete 2>/dev/null) != "${packages[*]}" ]]; then
  installer=$(type -P micromamba || type -P mamba || type -P conda || true)
  if [[ -z $installer ]]; then
    echo "SKIPPED the PyTorch tests: install micromamba, or see the top of $0" >&2
    exit 0
  fi
  echo "Installing a CPU build of PyTorch into $prefix"
  rm -rf $prefix
  "$installer" create --quiet --yes --prefix "$PWD/$prefix" --override-channels \
    --channel conda-forge "${packages[@]}"
  # PyTorch's ONNX exporter needs a later one than conda-forge resolves to.
  "$python" -m pip install --quiet --root-user-action=ignore onnxscript
  echo "${packages[*]}" >$prefix/complete
fi
if [[ $(version_of "$python") != "$version" ]]; then
  echo "The extension is built for Python $version, but $python is $(version_of "$python")" >&2
  exit 2
fi

# The tests would skip if these were missing.
"$python" -c 'import dask.array, onnx, onnxruntime, pandas, torch, transformers, xarray'
"$python" -m pytest --quiet -m "$marks" \
  python/tests/test_{torch,fallback,patch,dtensor,models,special}.py \
  python/tests/test_ascsim.py::test_the_example_passes_against_pytorch
