#!/usr/bin/env bash
# Formatting, lint and types. clang-tidy reads the build that `./run.sh test` leaves.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
require_packages git clang-format-14 clang-tidy-14 shellcheck
# Pinned, because a newer release formats and warns differently.
require_python_packages -r tests/requirements.txt ruff==0.17.8 mypy==2.5.0

git ls-files -z '*.h' '*.hpp' '*.c' '*.cpp' '*.cu' '*.cuh' '*.asc' |
  xargs -0 clang-format-14 --dry-run --Werror
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --external-sources
ruff check
ruff format --check
mypy
run-clang-tidy-14 -quiet -p build -j "$(nproc)"
