#include "lab/judge/tune.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>

#include "core/names.h"

namespace ogive::lab {
namespace {

std::vector<Variant> Combinations(const std::vector<Parameter>& parameters) {
  std::vector<Variant> variants(1);
  for (const auto& [name, values] : parameters) {
    if (variants.size() * values.size() > kMostVariants) {
      ThrowInvalid(fmt::format("with -D {} there are more than the limit of {} combinations", name,
                               kMostVariants));
    }
    std::vector<Variant> longer;
    for (const Variant& variant : variants) {
      for (const std::string& value : values) {
        longer.emplace_back(variant).defines.push_back(fmt::format("{}={}", name, value));
      }
    }
    variants = std::move(longer);
  }
  return variants;
}

void TryVariant(const Submission& submission, const JudgePlan& tuned, Variant& variant) {
  JudgePlan plan{tuned.info, tuned.approximate, tuned.settings, {}};
  plan.settings.defines = variant.defines;
  Judge judge(submission, plan);
  std::vector<Case> cases = judge.CasesFor(tuned.shapes);
  const auto timed = std::ssize(cases);
  for (const Case& chosen : judge.Cases()) {
    if (std::ranges::count(cases, chosen) == 0) cases.push_back(chosen);
  }
  variant.verdicts = judge.Try(cases, [](uint64_t, uint64_t) {});
  if (!variant.is_kept()) return;
  variant.timed.assign(variant.verdicts.cases.begin(), variant.verdicts.cases.begin() + timed);
}

}  // namespace

std::vector<Variant> Tune(const Submission& submission, const JudgePlan& plan,
                          const std::vector<Parameter>& parameters, int threads,
                          const std::function<void(const Variant&)>& on_done,
                          const Progress& progress) {
  std::vector<Variant> variants = Combinations(parameters);
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t done = 0;
  const auto work = [&] {
    try {
      for (std::size_t i = next++; i < variants.size(); i = next++) {
        TryVariant(submission, plan, variants[i]);
        const std::lock_guard lock(mutex);
        on_done(variants[i]);
        progress(++done, variants.size());
      }
    } catch (...) {
      next = variants.size();
      throw;
    }
  };
  std::vector<std::future<void>> workers(std::min<std::size_t>(threads, variants.size()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
  return variants;
}

}  // namespace ogive::lab
