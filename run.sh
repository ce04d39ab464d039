#!/usr/bin/env bash
# ./run.sh              set up, build, compute and verify GELU and Erf, then export and judge a kernel
# ./run.sh test         set up, build and test
# ./run.sh test --all   add the slow tests: sanitizers, PyTorch, the wheel, aarch64, ascsim alone
# ./run.sh card [950]   with CANN and a card: test and time the kernels there
set -euo pipefail
cd "$(dirname "$0")"
source scripts/packages.sh
# With relative paths in ccache's keys, the wheel's tests reuse what this build has compiled.
export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1

# Builds into build/ with the given CMake options, and puts the programs on PATH.
build() {
  require_packages g++ cmake ninja-build pkg-config libhwy-dev libcli11-dev libfmt-dev \
    nlohmann-json3-dev libopenblas0-pthread
  require_clang
  cmake --preset release --log-level=WARNING "$@" >/dev/null
  cmake --build build --parallel "$(nproc)"
  PATH=$PWD/build/bin:$PATH
}

main_job() {
  local op device
  require_packages python3-numpy  # For the references of contest problems.
  build -DOGIVE_BUILD_TESTS=OFF
  mkdir -p build/demo
  cd build/demo
  echo
  ogive gen -o x.npy --shape 1024,1024 --dist uniform:-6,6
  for op in gelu erf; do
    for device in cpu sim:910b; do
      echo
      ogive run "$op" x.npy -o "$op.npy" --device "$device"
      ogive verify "$op" x.npy "$op.npy"
    done
  done
  for op in gelu erf; do
    echo
    ogive bench "$op" --device cpu --shape 65536 --threads 1
  done
  # As a contest's entrant would: export, check for a release, judge.
  echo
  rm -rf entry
  ogive export gelu --form direct --accuracy fast --dtype f16 -o entry
  ascsim check entry --cann 9.0
  ogive judge entry --op gelu --cann 9.0 --dtype f16 --shape 8192
  printf '\nThe programs are in build/bin, and these files in build/demo.\n'
}

run_tests() {
  require_packages libgtest-dev libgmock-dev librapidcheck-dev libmpfr-dev gdb make ccache
  require_python_packages -r tests/requirements.txt
  if command -v nvcc >/dev/null && ! command -v cuobjdump >/dev/null; then
    require_python_packages nvidia-cuda-cuobjdump nvidia-cuda-nvdisasm
  fi
  build -DOGIVE_BUILD_TESTS=ON -DOGIVE_BUILD_PYTHON=ON -DPython_EXECUTABLE="$PWD/build/venv/bin/python"
  export OGIVE_BUILD_DIR=$PWD/build
  ctest --preset release --parallel "$(nproc)" --progress
  pytest --quiet --numprocesses "$(nproc)"
  if [[ $1 == --all ]]; then
    scripts/test_aarch64.sh
    scripts/test_ascsim_alone.sh
    scripts/test_sanitizers.sh
    scripts/test_pytorch.sh
    pytest --quiet -m wheel python/tests/test_wheel.py
  fi
}

on_card() {
  if [[ -z ${ASCEND_HOME_PATH:-} ]]; then
    echo "CANN is not set up: source its set_env.sh first." >&2
    exit 3
  fi
  require_packages libgtest-dev libgmock-dev librapidcheck-dev libmpfr-dev python3
  build -DOGIVE_BUILD_TESTS=ON -DOGIVE_ASCEND_ARCH="$1"
  cmake --build build --target on-card
}

case "$*" in
  "") main_job ;;
  "test" | "test --all") run_tests "${2:-}" ;;
  card) on_card 2201 ;;
  "card 950") on_card 3510 ;;
  *)
    sed -n '2,5s/^# //p' run.sh >&2
    [[ $1 == -h || $1 == --help ]] || exit 2
    ;;
esac
