// The files of the vendor's profiler, with those of its columns that the model can fill, in its
// order and its units: there a KB is 1024 bytes and a GB is 2^30.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "chips/timing_parameters.h"
#include "profile/formats.h"

namespace ascsim {
namespace {

using Row = std::vector<std::pair<std::string_view, std::string>>;

std::string Real(double value) { return fmt::format("{:.6f}", value); }
std::string Whole(double value) { return fmt::format("{:.0f}", value); }
std::string Ratio(double part, double whole) { return whole > 0 ? Real(part / whole) : "NA"; }
std::string Percent(double part, double whole) { return Ratio(100 * part, whole); }
std::string Rate(double bytes, double us) { return Ratio(bytes * 1e6 / (1 << 30), us); }
std::string Kilobytes(double bytes) { return Real(bytes / 1024); }

// A spreadsheet would run a cell that starts like a formula, so such a one gets an apostrophe.
std::string Text(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell.find_first_of(",\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

// One block's figures.
struct Core {
  const LaunchProfile& launch;
  const BlockProfile& block;

  bool HasOlderColumns() const { return !launch.chip->features.has_newer_profiler_columns; }
  double Us() const { return block.end_us - block.start_us; }
  double Cycles() const { return Us() * launch.mhz; }
  std::string Time(Pipe pipe) const { return Real(block.busy_us[pipe]); }
  std::string Share(Pipe pipe) const { return Ratio(block.busy_us[pipe], Us()); }
  std::string ShareOf(double cycles) const { return Ratio(cycles, Cycles()); }
};

Row PipeUtilization(const Core& core) {
  const BlockProfile& block = core.block;
  Row row = {
      {"aiv_vec_time(us)", core.Time(Pipe::kVector)},
      {"aiv_vec_ratio", core.Share(Pipe::kVector)},
      {"aiv_mte2_time(us)", core.Time(Pipe::kMte2)},
      {"aiv_mte2_ratio", core.Share(Pipe::kMte2)},
      {"aiv_mte2_active_bw(GB/s)", Rate(block.in.bytes, block.busy_us[Pipe::kMte2])},
      {"aiv_mte3_time(us)", core.Time(Pipe::kMte3)},
      {"aiv_mte3_ratio", core.Share(Pipe::kMte3)},
      {"aiv_mte3_active_bw(GB/s)", Rate(block.out.bytes, block.busy_us[Pipe::kMte3])},
  };
  row.insert(core.HasOlderColumns() ? row.end() : row.begin() + 2,
             {{"aiv_scalar_time(us)", core.Time(Pipe::kScalar)},
              {"aiv_scalar_ratio", core.Share(Pipe::kScalar)}});
  return row;
}

Row Memory(const Core& core) {
  const BlockProfile& block = core.block;
  const MemoryParameters memory = ParametersOf(*core.launch.chip, core.launch.mhz).memory;
  return {
      {"aiv_ub_to_gm_bw(GB/s)", Rate(block.out.bytes, core.Us())},
      {"aiv_gm_to_ub_bw(GB/s)", Rate(block.in.bytes, core.Us())},
      {"aiv_main_mem_read_bw(GB/s)", Rate(block.hbm_read_bytes, core.Us())},
      {"aiv_main_mem_write_bw(GB/s)", Rate(block.hbm_write_bytes, core.Us())},
      {"aiv_mte2_instructions", Whole(block.in.copies)},
      {"aiv_mte2_ratio", core.Share(Pipe::kMte2)},
      {"aiv_mte3_instructions", Whole(block.out.copies)},
      {"aiv_mte3_ratio", core.Share(Pipe::kMte3)},
      {"read_main_memory_datas(KB)", Kilobytes(block.hbm_read_bytes)},
      {"write_main_memory_datas(KB)", Kilobytes(block.hbm_write_bytes)},
      {"GM_to_UB_datas(KB)", Kilobytes(block.in.bytes)},
      {"GM_to_UB_bw_usage_rate(%)",
       Percent(block.in.bytes, core.Cycles() * memory.port_in_bytes_per_cycle)},
      {"UB_to_GM_datas(KB)", Kilobytes(block.out.bytes)},
      {"UB_to_GM_bw_usage_rate(%)",
       Percent(block.out.bytes, core.Cycles() * memory.port_out_bytes_per_cycle)},
  };
}

Row MemoryUb(const Core& core) {
  const BlockProfile& block = core.block;
  Row row = {{"aiv_ub_read_bw_vector(GB/s)", Rate(block.vector.bytes_read, core.Us())},
             {"aiv_ub_write_bw_vector(GB/s)", Rate(block.vector.bytes_written, core.Us())}};
  if (!core.HasOlderColumns()) {
    row.emplace_back("aiv_ub_read_bw_gm(GB/s)", Rate(block.out.bytes, core.Us()));
    row.emplace_back("aiv_ub_write_bw_gm(GB/s)", Rate(block.in.bytes, core.Us()));
  }
  return row;
}

Row ArithmeticUtilization(const Core& core) {
  const VectorUsage& usage = core.block.vector;
  if (!core.HasOlderColumns()) {
    return {{"aiv_vec_ratio", core.Share(Pipe::kVector)},
            {"aiv_vec_vf_ratio", core.Share(Pipe::kVector)},
            {"aiv_vec_sfu_ratio", core.ShareOf(usage.slow_unit_cycles)}};
  }
  return {{"aiv_vec_ratio", core.Share(Pipe::kVector)},
          {"aiv_vec_fp32_ratio", core.ShareOf(usage.float32_cycles)},
          {"aiv_vec_fp16_ratio", core.ShareOf(usage.float16_cycles)},
          {"aiv_vec_int32_ratio", core.ShareOf(usage.int32_cycles)},
          {"aiv_vec_int16_ratio", core.ShareOf(usage.int16_cycles)},
          {"aiv_vec_fops", Whole(usage.float_operations)}};
}

Row ResourceConflictRatio(const Core& core) {
  const BlockProfile& block = core.block;
  const VectorUsage& usage = block.vector;
  Row row = {{"aiv_vec_wait_ratio", Ratio(block.wait_us[Pipe::kVector], core.Us())},
             {"aiv_mte2_wait_ratio", Ratio(block.wait_us[Pipe::kMte2], core.Us())},
             {"aiv_mte3_wait_ratio", Ratio(block.wait_us[Pipe::kMte3], core.Us())}};
  if (core.HasOlderColumns()) {
    row.insert(row.begin(),
               {{"aiv_vec_total_cflt_ratio",
                 core.ShareOf(usage.read_conflict_cycles + usage.write_conflict_cycles)},
                {"aiv_vec_bankgroup_cflt_ratio", core.ShareOf(usage.read_conflict_cycles)},
                {"aiv_vec_bank_cflt_ratio", core.ShareOf(usage.write_conflict_cycles)}});
  }
  return row;
}

// The vendor counts reads by channel, and on 3510 by die. The model has neither, so it gives rates.
Row L2Cache(const Core& core) {
  const Traffic& in = core.block.in;
  const Traffic& out = core.block.out;
  const std::string read_rate = Percent(in.l2_hits, in.l2_hits + in.l2_misses);
  const std::string write_rate = Percent(out.l2_hits, out.l2_hits + out.l2_misses);
  if (!core.HasOlderColumns())
    return {{"aiv_read_hit_rate(%)", read_rate}, {"aiv_write_hit_rate(%)", write_rate}};
  const double hits = in.l2_hits + out.l2_hits;
  return {{"aiv_write_cache_hit", Whole(out.l2_hits)},
          {"aiv_write_cache_miss_allocate", Whole(out.l2_misses)},
          {"aiv_write_hit_rate(%)", write_rate},
          {"aiv_read_hit_rate(%)", read_rate},
          {"aiv_total_hit_rate(%)", Percent(hits, hits + in.l2_misses + out.l2_misses)}};
}

Row CubePipeUtilization(const Core& core) {
  return {{"aic_cube_time(us)", core.Time(Pipe::kCube)},
          {"aic_cube_ratio", core.Share(Pipe::kCube)},
          {"aic_scalar_time(us)", core.Time(Pipe::kScalar)},
          {"aic_scalar_ratio", core.Share(Pipe::kScalar)},
          {"aic_mte1_time(us)", core.Time(Pipe::kMte1)},
          {"aic_mte1_ratio", core.Share(Pipe::kMte1)},
          {"aic_mte2_time(us)", core.Time(Pipe::kMte2)},
          {"aic_mte2_ratio", core.Share(Pipe::kMte2)},
          {"aic_mte3_time(us)", core.Time(Pipe::kMte3)},
          {"aic_mte3_ratio", core.Share(Pipe::kMte3)},
          {"aic_fixpipe_time(us)", core.Time(Pipe::kFix)},
          {"aic_fixpipe_ratio", core.Share(Pipe::kFix)}};
}

Row CubeMemory(const Core& core) {
  const BlockProfile& block = core.block;
  return {{"read_main_memory_datas(KB)", Kilobytes(block.hbm_read_bytes)},
          {"write_main_memory_datas(KB)", Kilobytes(block.hbm_write_bytes)},
          {"GM_to_L1_datas(KB)", Kilobytes(block.in.bytes)},
          {"L0C_to_GM_datas(KB)", Kilobytes(block.out.bytes)}};
}

// A row of another architecture or kind of core has NA in the columns that it lacks.
class Table {
 public:
  void Add(Row row) {
    for (const auto& cell : row) {
      if (std::ranges::count(columns_, cell.first) == 0) columns_.push_back(cell.first);
    }
    std::string& text = rows_.emplace_back(columns_.size(), "").second;
    for (const std::string_view column : columns_) {
      const auto cell = std::ranges::find(row, column, &Row::value_type::first);
      text.append(text.empty() ? "" : ",").append(cell == row.end() ? "NA" : cell->second);
    }
  }

  std::string Text() const {
    std::string text = rows_.empty() ? "" : fmt::format("{}\n", fmt::join(columns_, ","));
    for (const auto& [cells, row] : rows_) {
      text += row;
      for (size_t column = cells; column < columns_.size(); ++column) text += ",NA";
      text += '\n';
    }
    return text;
  }

 private:
  std::vector<std::string_view> columns_;
  std::vector<std::pair<size_t, std::string>> rows_;  // With the columns known by then.
};

std::string BasicInfo(Launches launches) {
  std::string text =
      "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,Current Freq,"
      "Rated Freq\n";
  for (const LaunchProfile& launch : launches) {
    const bool is_mixed = launch.mix.size() > 1;
    text += fmt::format("{},{},{},{},{},0,{},{:g},{}\n", Text(launch.kernel),
                        is_mixed              ? "mix"
                        : launch.mix.cube > 0 ? "cube"
                                              : "vector",
                        Real(launch.time.task_us), launch.BlockCount(),
                        is_mixed ? Whole(launch.BlockCount() * launch.mix.vector) : "NA", getpid(),
                        launch.mhz, launch.chip->mhz);
  }
  return text;
}

std::string PerBlock(Launches launches, Row (*of_vector_core)(const Core&),
                     Row (*of_cube_core)(const Core&) = nullptr) {
  Table table;
  for (const LaunchProfile& launch : launches) {
    for (size_t index = 0; index < launch.blocks.size(); ++index) {
      const Core core{launch, launch.blocks[index]};
      const bool is_cube = core.block.is_cube;
      if (is_cube && of_cube_core == nullptr) continue;
      const size_t core_in_block = index % launch.mix.size();
      Row row = (is_cube ? of_cube_core : of_vector_core)(core);
      row.insert(row.begin(),
                 {{"block_id", std::to_string(index / launch.mix.size())},
                  {"sub_block_id",
                   is_cube ? "cube0" : fmt::format("vector{}", core_in_block - launch.mix.cube)},
                  {is_cube ? "aic_time(us)" : "aiv_time(us)", Real(core.Us())},
                  {is_cube ? "aic_total_cycles" : "aiv_total_cycles", Whole(core.Cycles())}});
      table.Add(std::move(row));
    }
  }
  return table.Text();
}

}  // namespace

std::vector<OutputFile> VendorCsvFiles(Launches launches) {
  return {{"OpBasicInfo.csv", BasicInfo(launches)},
          {"PipeUtilization.csv", PerBlock(launches, PipeUtilization, CubePipeUtilization)},
          {"Memory.csv", PerBlock(launches, Memory, CubeMemory)},
          {"MemoryUB.csv", PerBlock(launches, MemoryUb)},
          {"ArithmeticUtilization.csv", PerBlock(launches, ArithmeticUtilization)},
          {"ResourceConflictRatio.csv", PerBlock(launches, ResourceConflictRatio)},
          {"L2Cache.csv", PerBlock(launches, L2Cache)}};
}

}  // namespace ascsim
