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
# Without optimisation, it builds much sooner.
cmake -S ascsim -B build -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
  -DPython3_EXECUTABLE="$python" >/dev/null
# The main build has run every test. Here one folder of them shows that they need nothing of ogive.
cmake --build build --parallel "$(nproc)" --target ascsim_cli ascsim_server runtime_tests >/dev/null
ctest --test-dir build/tests/runtime --output-on-failure --progress --no-tests=error
cmake --install build --prefix installed >/dev/null
PATH=$copy/installed/bin:$PATH "$python" -m pytest --quiet -c /dev/null --rootdir ascsim \
  --confcutdir ascsim ascsim/tests/toolchain/test_op_projects.py
