// All that the model knows of one architecture. Each has a file of its own.
//
// Change a value only on evidence from real cards. The sources are:
//   cNN, xNN    a row of calibration/measured.csv
//   Sn-NN       a card timing of another author's kernel; docs/ascsim-timing.md lists them
//   [dump]      the per-pipe counters in the raw profiler dumps behind the queue rows of that file
//   [devkit]    the vendor's documentation, cann/asc-devkit
//   [mskpp]     the vendor's instruction measurements, Ascend/mskpp: csrc/prof_data
//   [msopprof]  the vendor profiler's peak rates, Ascend/msopprof: device_defs.h
//   [pto]       the cost models of hw-native-sys/pto-isa; its 3510 values come from a simulator
//   [guess]     nothing published; see the blind spots in docs/ascsim-timing.md
#pragma once

#include <span>
#include <string_view>

#include "chips/timing_parameters.h"
#include "model/chip.h"

namespace ascsim {

inline constexpr uint32_t kKiB = 1024;

// Source: the platform configuration files of the vendor's open run-time.
struct ChipRow {
  std::string_view name;
  uint32_t cube_cores;
  uint32_t vector_cores;
  uint32_t mhz;
  uint64_t l2_mib;
  uint64_t global_gib;
  // Against the chip that the architecture's rates come from. [guess] Where no source is given, it
  // follows the number of stacks, and so the capacity.
  double hbm_share;
};

struct ArchitectureData {
  Architecture architecture;
  std::string_view short_name;  // Stands for `default_chip`.
  std::string_view default_chip;
  std::span<const ChipRow> chips;
  Features features;
  CoreMemory core_memory;

  LaunchParameters launch;
  ScalarParameters scalar;
  CodeParameters code;
  MemoryParameters memory;
  CubeParameters cube;
};

ArchitectureData Dav2201();
ArchitectureData Dav3510();

}  // namespace ascsim
