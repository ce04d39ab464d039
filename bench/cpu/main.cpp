// Ogive's cpu device against its peers. bench/cpu/run builds and starts this.
#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "core/elements.h"
#include "core/names.h"
#include "core/operators.h"
#include "formulas/contract.h"
#include "formulas/reference.h"
#include "measure.h"
#include "ogive/threads.hpp"

namespace ogive::bench {
namespace {

constexpr Accuracy kTiers[] = {Accuracy::kFast, Accuracy::kStandard, Accuracy::kPrecise};

struct Settings {
  std::vector<decltype(&AddContenders)> peers;
  std::string only;
  std::ofstream csv;
};

// A problem with its memory. The operands lie one after another, as if from one allocator.
struct Instance : Problem {
  explicit Instance(const Problem& problem)
      : Problem(problem), memory(Allocate(4 * count * static_cast<int64_t>(SizeOf(dtype)))) {
    std::byte* next = memory.get();
    for (void** operand : {&x, &y, &second, &scratch}) {
      *operand = next;
      next += count * SizeOf(dtype);
    }
    FillOrdinary(dtype, x, count, 1);
    FillOrdinary(dtype, second, count, 2);
    SetNumThreads(threads);
  }

  Buffer memory;
};

Contender Ours(const Problem& p, Accuracy accuracy, std::string name = "") {
  if (name.empty()) name = "Ogive " + std::string(Name(accuracy));
  const std::size_t input_count = Describe(p.op).input_count;
  if (p.op == Op::kBiasGelu) {
    return {name, [=] {
              const int64_t shape[] = {p.count / p.columns, p.columns};
              const ConstView inputs[] = {{p.x, p.dtype, shape}, {p.second, p.dtype, p.columns}};
              const View y(p.y, p.dtype, shape);
              Run(p.op, inputs, {&y, 1}, {.accuracy = accuracy});
            }};
  }
  return {name, [=] {
            const ConstView inputs[] = {{p.x, p.dtype, p.count}, {p.second, p.dtype, p.count}};
            const View y(p.y, p.dtype, p.count);
            Run(p.op, {inputs, input_count}, {&y, 1}, {.accuracy = accuracy});
          }};
}

// Prints each contender's time over that of each of the first `bases`: the ratio of minima, and the
// quartiles of the ratios within repeats.
void Report(Settings& settings, const std::string& title, const std::vector<Contender>& contenders,
            std::size_t bases, const Problem& problem, std::size_t checked = 0) {
  const auto times =
      TimeInterleaved(contenders, problem.count, problem.count > kLargeCount ? 11 : 300);
  std::vector<double> errors;
  if (checked > 0)
    errors = WorstErrors({contenders.begin(), contenders.begin() + checked}, problem);
  const bool per_call = problem.count < 1024;
  const double unit = per_call ? 1 : static_cast<double>(problem.count);
  std::printf("\n%s\n  %-24s %9s %9s %8s", title.c_str(), per_call ? "ns a call" : "ns an element",
              "least", "median", "error");
  for (std::size_t b = 0; b < bases; ++b) std::printf("  / %-19s", contenders[b].name.c_str());
  for (std::size_t k = 0; k < contenders.size(); ++k) {
    const double least = Quantile(times[k], 0);
    std::printf("\n  %-24s %9.3f %9.3f ", contenders[k].name.c_str(), least / unit,
                Quantile(times[k], 0.5) / unit);
    k < checked ? std::printf("%8.1e", errors[k]) : std::printf("%8s", "");
    for (std::size_t b = 0; k >= bases && b < bases; ++b) {
      std::vector<double> ratios(times[k].size());
      std::transform(times[k].begin(), times[k].end(), times[b].begin(), ratios.begin(),
                     std::divides());
      std::printf("  %6.2f [%5.2f, %5.2f]", least / Quantile(times[b], 0), Quantile(ratios, 0.25),
                  Quantile(ratios, 0.75));
    }
    settings.csv << '"' << title << "\",\"" << contenders[k].name << "\"," << least / unit << ','
                 << (k < checked ? errors[k] : NAN) << '\n';
  }
  std::printf("\n");
  std::fflush(stdout);
}

std::string TitleOf(const Problem& p) {
  return std::string(Describe(p.op).name) + " " + std::string(Name(p.dtype)) + ", " +
         std::to_string(p.count) + " elements, " + std::to_string(p.threads) + " thread(s)";
}

void AgainstPeers(Settings& settings, const Problem& problem) {
  const std::string title = TitleOf(problem);
  if (title.find(settings.only) == std::string::npos) return;
  const Instance p(problem);
  std::vector<Contender> contenders;
  for (const Accuracy tier : kTiers) contenders.push_back(Ours(p, tier));
  for (const auto add : settings.peers) add(p, contenders);
  const std::size_t checked = p.count == Problem{}.count ? contenders.size() : 0;
  contenders.push_back({"memcpy", [&] { std::memcpy(p.y, p.x, p.count * SizeOf(p.dtype)); }});
  Report(settings, title, contenders, std::size(kTiers), p, checked);
}

// Where the curve's tail is among the subnormals, by bisection. erf has no such tail, but its slope
// has.
double UnderflowingInput(Curve curve, DType dtype) {
  const auto tail =
      Describe(curve).symmetry == Symmetry::kOdd ? reference::Slope : reference::Value;
  double inside = 0;
  double outside = Describe(curve).at_infinity == 0 ? 1000 : -1000;
  for (int step = 0; step < 40; ++step) {
    const double middle = (inside + outside) / 2;
    (std::abs(tail(curve, middle)) > SmallestNormal(dtype) / 100 ? inside : outside) = middle;
  }
  return outside;
}

// One line: the time on ordinary data, and how many times as long each other kind takes.
void OnAwkwardData(const Settings& settings, const Problem& problem, Accuracy tier) {
  const std::string title = "awkward data: " + std::string(Describe(problem.op).name) + " " +
                            std::string(Name(problem.dtype)) + " " + std::string(Name(tier));
  if (title.find(settings.only) == std::string::npos) return;
  const DType dtype = problem.dtype;
  const double subnormal = SmallestNormal(dtype) / 100;
  const struct {
    const char* name;
    std::optional<double> x, second;
  } kinds[] = {{"subnormal", subnormal, {}},
               {"square underflows", std::sqrt(subnormal), {}},
               {"result underflows", UnderflowingInput(Describe(problem.op).curve, dtype), {}},
               {"-huge", -LargestFinite(dtype) / 3, {}},
               {"NaN", NAN, {}},
               {"second subnormal", {}, subnormal},
               {"both subnormal", subnormal, subnormal}};
  std::vector<Instance> instances;
  std::vector<Contender> contenders = {Ours(instances.emplace_back(problem), tier)};
  for (const auto& [name, x, second] : kinds) {
    if (second && Describe(problem.op).input_count == 1) continue;
    const Instance& p = instances.emplace_back(problem);
    for (int64_t i = 0; i < p.count; ++i) {
      if (x) StoreElement(dtype, p.x, i, *x);
      if (second) StoreElement(dtype, p.second, i, *second);
    }
    contenders.push_back(Ours(p, tier, name));
  }
  const auto times = TimeInterleaved(contenders, problem.count, 30);
  const double ordinary = Quantile(times[0], 0);
  std::printf("%-46s %.3f ns", title.c_str(), ordinary / static_cast<double>(problem.count));
  for (std::size_t k = 1; k < contenders.size(); ++k) {
    std::printf("; %s %.2f", contenders[k].name.c_str(), Quantile(times[k], 0) / ordinary);
  }
  std::printf("\n");
}

// A call on a large tensor streams its output past the caches, and calls on its pieces do not.
void WithNextOperator(Settings& settings, int64_t count) {
  const Problem problem{.op = Op::kGelu, .count = count};
  const std::string title = "then read: " + TitleOf(problem);
  if (title.find(settings.only) == std::string::npos) return;
  const Instance p(problem);
  const auto in_pieces_of = [&p](int64_t piece) {
    return [&p, piece] {
      auto* y = static_cast<float*>(p.y);
      for (int64_t i = 0; i < p.count; i += piece) {
        Gelu({static_cast<float*>(p.x) + i, p.dtype, piece}, {y + i, p.dtype, piece});
      }
      const auto* bits = static_cast<const uint32_t*>(p.y);
      *static_cast<uint32_t*>(p.scratch) = std::accumulate(bits, bits + p.count, 0u);
    };
  };
  Report(settings, title,
         {{"one call", in_pieces_of(count)}, {"never streamed", in_pieces_of(1 << 18)}}, 1, p);
}

void RunAll(Settings& settings) {
  std::printf("Ogive %s on %s\n", std::string(Version()).c_str(), Devices()[0].detail.c_str());
  constexpr Op kForward[] = {Op::kGelu, Op::kGeluTanh, Op::kErf, Op::kSilu};
  for (const DType dtype : kDTypes) {
    for (const Op op : kForward) AgainstPeers(settings, {op, dtype});
    AgainstPeers(settings, {Op::kGeluBackward, dtype});
  }
  for (const Op op : {Op::kGeluTanhBackward, Op::kErfBackward, Op::kSiluBackward, Op::kGeluQuick}) {
    AgainstPeers(settings, {op});
  }
  for (const DType dtype : {DType::kFloat32, DType::kFloat64}) {
    for (const Op op : {Op::kErfc, Op::kNdtr}) AgainstPeers(settings, {op, dtype});
  }
  for (const int64_t count : {32, 33, 4096})
    AgainstPeers(settings, {.op = Op::kGelu, .count = count});
  for (const int threads : {1, 2}) {
    AgainstPeers(settings, {.op = Op::kGelu, .count = 1 << 26, .threads = threads});
  }
  for (const Op op : {Op::kBiasGelu, Op::kGeglu, Op::kSwiglu})
    AgainstPeers(settings, {.op = op, .count = 1 << 24});
  for (const OperatorInfo& info : kElementwiseOperators) {
    if (info.output_count != 1) continue;
    for (const DType dtype : kDTypes) {
      for (const Accuracy tier : kTiers) {
        if (dtype == DType::kFloat64 && tier != Accuracy::kStandard) continue;  // All are the same.
        OnAwkwardData(settings, {info.op, dtype}, tier);
      }
    }
  }
  for (int shift = 21; shift <= 25; ++shift) WithNextOperator(settings, int64_t{1} << shift);
}

Settings Parse(int argc, char** argv) {
  Settings settings;
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    if (argument == "--only" && i + 1 < argc) {
      settings.only = argv[++i];
    } else if (argument == "--csv" && i + 1 < argc) {
      settings.csv.open(argv[++i]);
      if (!settings.csv) throw std::runtime_error(std::string("cannot write ") + argv[i]);
      settings.csv << "case,contender,ns,error\n";
    } else if (argument.starts_with("-")) {
      throw std::runtime_error("usage: bench/cpu/run [--csv FILE] [--only TEXT] [MODULE.so...]");
    } else {
      void* const module = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
      void* const add = module == nullptr ? nullptr : dlsym(module, "AddContenders");
      if (add == nullptr) throw std::runtime_error(dlerror());
      settings.peers.push_back(reinterpret_cast<decltype(&AddContenders)>(add));
    }
  }
  return settings;
}

}  // namespace
}  // namespace ogive::bench

int main(int argc, char** argv) try {
  ogive::bench::Settings settings = ogive::bench::Parse(argc, argv);
  ogive::bench::RunAll(settings);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
