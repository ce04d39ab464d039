#!/usr/bin/env bash
# Runs the C++ tests under AddressSanitizer and UndefinedBehaviorSanitizer, and those that use threads
# under ThreadSanitizer. Our own Ascend kernels are left out: they take minutes to build in this way,
# and the model checks their every access.
set -euo pipefail
cd "$(dirname "$0")/.."
export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1

# check PRESET FILTER FOLDER...: builds the folders' tests, and runs those that match.
check() {
  local preset=$1 filter=$2 folder
  shift 2
  cmake --preset "$preset" --log-level=WARNING -DOGIVE_WITH_CUDA=OFF >/dev/null
  cmake --build --preset "$preset" --parallel "$(nproc)" --target "${@/%//all}" | sed '/^\[/d'
  for folder in "$@"; do
    ctest --test-dir "build-$preset/$folder" --parallel "$(nproc)" --output-on-failure --progress \
      --no-tests=error --tests-regex "$filter" --exclude-regex '/(sim|cuda|ascend)'
  done
}

check asan . tensorio ascsim tests/core tests/cpu tests/contract
# By default ThreadSanitizer ends a forked child that starts a thread.
export TSAN_OPTIONS=die_after_fork=0
check tsan '^Process\.|Threads|^DeviceTest' tests/cpu tests/contract ascsim/tests/runtime
