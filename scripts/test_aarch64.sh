#!/usr/bin/env bash
# Cross-builds the cpu device for 64-bit Arm and checks its NEON results under qemu-user.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
if [[ $(uname -m) == aarch64 ]]; then
  echo "This machine is aarch64, so the other tests have covered it."
  exit 0
fi
require_packages g++-aarch64-linux-gnu qemu-user libhwy-dev

# Highway's headers are the same on every architecture. NEON is chosen at compile time, so its
# library is not needed.
out=build/aarch64
mkdir -p "$out/include"
ln -sfn "$(pkg-config --variable=includedir libhwy)/hwy" "$out/include/hwy"
root=$PWD
cd "$out"
printf '%s\0' "$root"/src/{core,cpu,formulas}/*.cpp "$root/tests/cpu/aarch64_check.cpp" |
  grep -zv avx512 |
  xargs -0 -P "$(nproc)" -n 1 aarch64-linux-gnu-g++ -std=c++20 -O2 -ffp-contract=off \
    -I"$root/include" -I"$root/src" -isystem include -c
aarch64-linux-gnu-g++ -static -pthread ./*.o -o check
qemu-aarch64 ./check
