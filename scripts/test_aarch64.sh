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
printf '%s\n' src/core/*.cpp src/cpu/*.cpp src/formulas/*.cpp tests/cpu/aarch64_check.cpp |
  xargs -P "$(nproc)" -I{} sh -c 'aarch64-linux-gnu-g++ -std=c++20 -O2 -ffp-contract=off \
    -Iinclude -Isrc -isystem "$1/include" -c "$2" -o "$1/$(basename "$2").o"' sh "$out" {}
aarch64-linux-gnu-g++ -static -pthread "$out"/*.o -o "$out/check"
qemu-aarch64 "$out/check"
