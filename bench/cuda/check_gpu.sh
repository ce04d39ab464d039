#!/usr/bin/env bash
# Every check and benchmark that needs a GPU: bench/cuda/check_gpu.sh [BUILD_FOLDER]
# It needs a finished build with the tests and the Python extension, and a python3 with pytest and
# a CUDA build of PyTorch. It installs nothing. The steps' limits add up to under ten minutes, and a
# step that reaches its limit fails. Status: 0 all passed, 1 some step failed, 3 no GPU.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
OGIVE_BUILD_DIR=$(realpath "${1:-$root/build}")
export OGIVE_BUILD_DIR PYTHONPATH=$OGIVE_BUILD_DIR/python PATH=$OGIVE_BUILD_DIR/bin:$PATH
cd "$root"

# The tests would skip, and that must not look like a pass.
if ! python3 -c '
import ogive, torch
ogive.erf(1.0, device="cuda")
torch.ones(1, device="cuda")' 2> >(tail -n 1 >&2); then
  exit 3
fi

failed=()
step() {
  local name=$1 limit=$2 start=$SECONDS
  shift 2
  printf '\n== %s\n' "$name"
  timeout --kill-after=2 "$limit" "$@" || failed+=("$name (status $?)")
  echo "== $((SECONDS - start)) s of $limit"
}

# Every 16-bit input, and every float32 input of each fitted formula and each forward curve. The
# other float32 kernels apply those same functions, and get a sample. `fast` is `standard` here.
sweeps() {
  local dtype accuracy op
  sweep() {
    ogive sweep "$@" --device cuda --dtype "$dtype" --accuracy "$accuracy" | sed -n '1,4p'
  }
  for dtype in f32 f16 bf16; do
    local sparse=(--stride "$([[ $dtype == f32 ]] && echo 61 || echo 1)")
    for accuracy in standard precise; do
      for op in erf gelu gelu-tanh gelu-quick silu; do
        sweep "$op"
        if [[ $dtype == f32 && $accuracy == standard ]]; then
          sweep "$op-backward" --second 1
        else
          sweep "$op-backward" "${sparse[@]}"
        fi
      done
      sweep swiglu "${sparse[@]}"
      for op in bias-gelu geglu; do
        sweep "$op" "${sparse[@]}"
        sweep "$op" "${sparse[@]}" --approximate tanh
      done
    done
  done
}
export -f sweeps

tests=$OGIVE_BUILD_DIR/tests/cuda/cuda_test
sanitize=(compute-sanitizer --error-exitcode 1)
step "kernel tests" 30 "$tests" --gtest_filter='*Gpu*' --gtest_brief=1
step "linear-gelu" 20 "$OGIVE_BUILD_DIR/bin/contract_tests" --gtest_filter='*Linear*/cuda'
step "memcheck" 50 "${sanitize[@]}" --tool memcheck "$tests" --gtest_filter='*/Gpu' --gtest_brief=1
step "racecheck" 20 "${sanitize[@]}" --tool racecheck "$tests" --gtest_filter='*SameBits/Gpu'
step "synccheck" 10 "${sanitize[@]}" --tool synccheck "$tests" --gtest_filter='*SameBits/Gpu'
step "disassembly" 15 python3 -m pytest -q tests/cuda
step "PyTorch" 60 python3 -m pytest -q -k 'cuda or gpu' python/tests/test_torch.py
step "benchmark" 170 python3 bench/cuda/speed.py
step "sweeps" 220 bash -euo pipefail -c sweeps

if ((${#failed[@]})); then
  printf 'FAILED: %s\n' "${failed[@]}"
  exit 1
fi
echo "Every step passed."
