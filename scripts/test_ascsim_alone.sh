#!/usr/bin/env bash
# Builds, tests and installs a copy of just ascsim/ and tensorio/, to show that they need no more.
set -euo pipefail
cd "$(dirname "$0")/.."
python=$PWD/build/venv/bin/python
copy=$PWD/build/alone
rm -rf "$copy"
mkdir -p "$copy"
cp -r ascsim tensorio "$copy"
cd "$copy"
# The relative paths are those of the main build, so ccache has most of the objects.
export CCACHE_BASEDIR=$copy CCACHE_NOHASHDIR=1
cmake -S ascsim -B build -G Ninja --log-level=WARNING -DPython3_EXECUTABLE="$python" >/dev/null
cmake --build build --parallel "$(nproc)" >/dev/null
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --progress
cmake --install build --prefix installed >/dev/null
PATH=$copy/installed/bin:$PATH "$python" -m pytest --quiet -c /dev/null --rootdir ascsim \
  --confcutdir ascsim ascsim/tests/toolchain/test_op_projects.py
