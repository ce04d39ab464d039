// Prints Ogive's Ascend kernels beside the examples, and checks the speeds required of them.
// docs/ascend-performance.md gives the method.
#include <fmt/format.h>

#include <exception>
#include <string_view>

#include "comparison.h"
#include "requirements.h"
#include "tuning.h"

namespace {

constexpr std::string_view kUsage = R"(usage: ogive-bench-ascend [--quick] [--requirements] | --tune
  --quick         fewer lengths and inputs, against the same limits
  --requirements  leave out the tables of times and errors
  --tune          search for the planner's thresholds, and print src/ascend/kernel/thresholds.h;
                  how they fare under other parameters goes to standard error
exit status: 0 fine; 1 a missed limit, or a faulty kernel; 2 bad usage
)";

bool Run(bool quick, bool compares) {
  using namespace ogive::bench;
  Bench on_910b(Module910B());
  Bench on_950(Module950());
  fmt::print(
      "Times are modelled, in microseconds: task times, under replay in the comparisons and\nwarm "
      "in the requirements, unless said. M is 2^20.\n\n");
  if (compares) {
    for (Bench* bench : {&on_910b, &on_950}) PrintComparison(bench->model, bench->floor, quick);
  }
  return CheckRequirements(on_910b, on_950, quick);
}

}  // namespace

int main(int argc, char** argv) {
  bool quick = false;
  bool compares = true;
  bool tunes = false;
  for (int i = 1; i < argc; ++i) {
    const std::string_view argument = argv[i];
    if (argument == "--quick") {
      quick = true;
    } else if (argument == "--requirements") {
      compares = false;
    } else if (argument == "--tune") {
      tunes = true;
    } else if (argument == "--help" || argument == "-h") {
      fmt::print("{}", kUsage);
      return 0;
    } else {
      fmt::print(stderr, "ogive-bench-ascend: unknown argument '{}'\n{}", argument, kUsage);
      return 2;
    }
  }
  if (tunes && argc > 2) {
    fmt::print(stderr, "ogive-bench-ascend: --tune takes no other argument\n");
    return 2;
  }
  try {
    if (tunes) {
      using namespace ogive::bench;
      PrintThresholds(Model(Module910B()), Model(Module950()));
      return 0;
    }
    return Run(quick, compares) ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "ogive-bench-ascend: {}\n", error.what());
    return 1;
  }
}
