#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <latch>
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

void TryVariant(Judge& judge, const Search& search, Variant& variant) {
  std::vector<Case> cases =
      search.shapes.empty() ? judge.ListedCases() : judge.CasesFor(search.shapes, search.variation);
  const auto timed = std::ssize(cases);
  if (search.rule != Verdicts::Rule::kListed) {
    for (const Case& chosen : judge.ChooseCases(search.retried(judge.problem()))) {
      if (std::ranges::count(cases, chosen) == 0) cases.push_back(chosen);
    }
  }
  // Given shapes are not the problem's own, so they count towards passes_judge.
  const bool has_only_shapes = search.rule == Verdicts::Rule::kListed && !search.shapes.empty();
  variant.verdicts = judge.Try(cases, {}, has_only_shapes ? Verdicts::Rule::kJudge : search.rule);
  if (!variant.verdicts.PassesAll()) return;
  variant.timed.assign(variant.verdicts.cases.begin(), variant.verdicts.cases.begin() + timed);
}

}  // namespace

std::vector<Variant> Tune(const Submission& submission, const PoseProblem& pose,
                          const Settings& settings, const Search& search,
                          const std::function<void(const Problem&, const Variant&)>& on_done,
                          const Progress& progress) {
  std::vector<Variant> variants = Combinations(settings, search.parameters);
  Submission snapshot = submission;
  snapshot.sources = submission.sources->Snapshot();
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  size_t done = 0;
  std::vector<std::future<void>> workers(std::min<size_t>(search.threads, variants.size()));
  // A child ends with the thread that started it, and the reference's serves them all.
  std::latch working(std::ssize(workers));
  const auto work = [&] {
    try {
      for (size_t i = next++; i < variants.size(); i = next++) {
        Judge judge(snapshot, pose, variants[i].settings);
        TryVariant(judge, search, variants[i]);
        const std::lock_guard lock(mutex);
        on_done(judge.problem(), variants[i]);
        if (progress) progress(++done, variants.size());
      }
    } catch (...) {
      next = variants.size();
      working.arrive_and_wait();
      throw;
    }
    working.arrive_and_wait();
  };
  try {
    for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  } catch (const std::system_error&) {  // Those that have started do the work.
    if (!workers[0].valid()) throw;
    working.count_down(std::erase_if(workers, [](const auto& worker) { return !worker.valid(); }));
  }
  for (std::future<void>& worker : workers) worker.get();
  return variants;
}

}  // namespace ascsim::judge
