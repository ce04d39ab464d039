#!/usr/bin/env bash
# Formatting, lint and types. clang-tidy reads the build that `./run.sh test` leaves.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
require_packages git clang-format-14 clang-tidy-22 shellcheck
# Pinned, because a newer release formats and warns differently.
require_python_packages -r tests/requirements.txt ruff==0.17.8 mypy==2.5.0 types-gdb

git ls-files -z '*.h' '*.hpp' '*.c' '*.cpp' '*.cu' '*.cuh' '*.asc' |
  xargs -0 clang-format-14 --dry-run --Werror
git ls-files -z '*.sh' .ci/run bench/cpu/run | xargs -0 shellcheck --external-sources
ruff check
ruff format --check
mypy
# A folder's unit includes its sources. The build compiles nanobind's too, which are not ours to lint.
run-clang-tidy-22 -quiet -p build -j "$(nproc)" -checks=-bugprone-suspicious-include \
  '^(?!.*(/site-packages/|/nanobind-static)).*\.c(pp|xx)$'
# Clang cannot parse <<<>>> here, so Ascend C is linted through the headers that have none.
for arch in 2201 3510; do
  for header in src/ascend/kernel/pipeline.h src/ascend/linear/kernel.h examples/common/tile.h; do
    clang-tidy-22 -quiet "$PWD/$header" -- -x c++ -std=c++17 -Wno-pragma-once-outside-header \
      -isystem ascsim/include -Isrc -include examples/common/judge_types.h \
      -D__NPU_ARCH__=$arch -DOGIVE_ASCEND_ARCH=$arch
  done
done
