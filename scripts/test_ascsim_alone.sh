#!/usr/bin/env bash
# Builds, tests and installs a copy of just ascsim/ and tensorio/, to show that they need no more.
# The copy has AddressSanitizer and UndefinedBehaviorSanitizer, and ThreadSanitizer in a second build.
set -euo pipefail
cd "$(dirname "$0")/.."
release=$PWD/build
python=$release/venv/bin/python
copy=$release/alone
rm -rf "$copy"
mkdir -p "$copy"
cp -r ascsim tensorio "$copy"
cd "$copy"

checks_as_calls=--param=asan-instrumentation-with-call-threshold=0  # They compile sooner.

# build SANITIZERS FOLDER TARGET... Without optimisation it builds much sooner, and two classes
# that share a name are no longer hidden by inlining.
build() {
  cmake -S ascsim -B "$2" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_FLAGS="-g1 -fsanitize=$1 -fno-sanitize-recover=all $checks_as_calls" \
    -DPython3_EXECUTABLE="$python" >/dev/null
  cmake --build "$2" --parallel "$(nproc)" --target "${@:3}" | sed '/^\[/d'
}

# run_kernels RUN_TIME FOLDER PROGRAM...: the tests' kernels take minutes to build, so the release
# build's programs run, on the sanitized library. Unlike LD_PRELOAD, this spares their children.
run_kernels() {
  local libraries
  libraries=$(c++ -print-file-name="$1"):$PWD/$2/lib/libascsim.so
  printf "%s\0" "${@:3}" | xargs -0 -P "$(nproc)" -I{} ld.so --preload "$libraries" {} --gtest_brief=1
}

# Started by name, the loader never frees a block of its own.
echo leak:ld.so >leaks.txt
export LSAN_OPTIONS=suppressions=$copy/leaks.txt:print_suppressions=0

build address,undefined build ascsim_cli ascsim_server {judge,parser,runtime,timing}_tests
for folder in judge parsers runtime timing; do
  ctest --test-dir "build/tests/$folder" --parallel "$(nproc)" --output-on-failure --progress \
    --no-tests=error
done
run_kernels libasan.so build "$release"/bin/ascsim_{calls,library,matmul}_{3510,2201}
cmake --install build --prefix installed >/dev/null
PATH=$copy/installed/bin:$PATH "$python" -m pytest --quiet -c /dev/null --rootdir ascsim \
  --confcutdir ascsim --numprocesses "$(nproc)" ascsim/tests/toolchain/test_op_projects.py

# Each core is a thread, and a program may launch from several of its own.
export TSAN_OPTIONS=die_after_fork=0
build thread build-tsan ascsim_scenarios
build-tsan/bin/ascsim_scenarios fork-beside-launches
run_kernels libtsan.so build-tsan "$release"/bin/ascsim_matmul_{3510,2201}
