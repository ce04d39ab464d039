#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>

#include "ascsim/judge.h"
#include "judge/sources.h"

namespace ascsim::judge {
namespace {

constexpr size_t kMostVariants = 256;

std::vector<Variant> Combinations(const Settings& settings,
                                  const std::vector<Parameter>& parameters) {
  std::vector<Variant> variants = {{settings, {}, {}}};
  for (const auto& [name, values] : parameters) {
    if (variants.size() * values.size() > kMostVariants) {
      throw std::invalid_argument(fmt::format(
          "with -D {} there are more than the limit of {} combinations", name, kMostVariants));
    }
    std::vector<Variant> longer;
    for (const Variant& variant : variants) {
      for (const std::string& value : values) {
        longer.emplace_back(variant).settings.macros[name] = value;
      }
    }
    variants = std::move(longer);
  }
  return variants;
}

// Each variant faces the judge's own cases as well as the given shapes.
void TryVariant(const Submission& submission, const Problem& problem,
                const std::vector<Shape>& shapes, Variant& variant) {
  Judge judge(submission, problem, variant.settings);
  std::vector<Case> cases = judge.CasesFor(shapes);
  const auto timed = std::ssize(cases);
  for (const Case& chosen : judge.ChooseCases()) {
    if (std::ranges::count(cases, chosen) == 0) cases.push_back(chosen);
  }
  variant.verdicts = judge.Try(cases);
  if (!variant.is_kept()) return;
  variant.timed.assign(variant.verdicts.cases.begin(), variant.verdicts.cases.begin() + timed);
}

}  // namespace

std::vector<Variant> Tune(const Submission& submission, const Problem& problem,
                          const Settings& settings, const std::vector<Parameter>& parameters,
                          const std::vector<Shape>& shapes, int threads,
                          const std::function<void(const Variant&)>& on_done,
                          const Progress& progress) {
  std::vector<Variant> variants = Combinations(settings, parameters);
  Submission snapshot = submission;
  snapshot.sources = submission.sources->Snapshot();
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  size_t done = 0;
  const auto work = [&] {
    try {
      for (size_t i = next++; i < variants.size(); i = next++) {
        TryVariant(snapshot, problem, shapes, variants[i]);
        const std::lock_guard lock(mutex);
        on_done(variants[i]);
        if (progress) progress(++done, variants.size());
      }
    } catch (...) {
      next = variants.size();
      throw;
    }
  };
  std::vector<std::future<void>> workers(std::min<size_t>(threads, variants.size()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
  return variants;
}

}  // namespace ascsim::judge
