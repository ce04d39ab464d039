#!/usr/bin/env bash
# Runs the C++ tests of the CPU library under AddressSanitizer and UndefinedBehaviorSanitizer, and those
# that use threads under ThreadSanitizer. --all adds the sweeps, which take too long for CI.
# ascsim's are in test_ascsim_alone.sh.
set -euo pipefail
cd "$(dirname "$0")/.."
export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1

# Our Ascend kernels take minutes to build in this way, and the model checks their every access.
left_out='/(sim|cuda|ascend)|^CApi.ComputesAndReports|^Api.RefusesBadCalls|^LinearErrors.NameBoth'
[[ ${1:-} == --all ]] || left_out+='|KeepsTheContract|RoundsEvery16Bit|AgreesWithMpfr|CountsPast32Bits'

# check PRESET FILTER FOLDER...: builds the folders' tests, and runs those that match.
check() {
  local preset=$1 filter=$2 folder
  shift 2
  cmake --preset "$preset" --log-level=WARNING -DOGIVE_WITH_CUDA=OFF >/dev/null
  cmake --build --preset "$preset" --parallel "$(nproc)" --target "${@/%//all}" | sed '/^\[/d'
  for folder in "$@"; do
    ctest --test-dir "build-$preset/$folder" --parallel "$(nproc)" --output-on-failure --progress \
      --no-tests=error --tests-regex "$filter" --exclude-regex "$left_out"
  done
}

# By default ThreadSanitizer ends a forked child that starts a thread.
export TSAN_OPTIONS=die_after_fork=0
check asan . tensorio tests/core tests/cpu tests/contract
check tsan '^Process\.|Threads' tests/cpu tests/contract
