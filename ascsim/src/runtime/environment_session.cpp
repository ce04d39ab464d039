// The session of a program that makes none: see current_session.h.
#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "chips/chip.h"
#include "core/core.h"
#include "core/process_lock.h"
#include "profile/profile.h"
#include "runtime/journal.h"
#include "runtime/session_state.h"

namespace ascsim {
namespace {

constexpr int kBadUsage = 2;

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Whether the variable is set to `other` rather than left out or set to `usual`.
bool IsSetTo(const char* name, std::string_view other, std::string_view usual) {
  const std::string value = Variable(name);
  if (value.empty() || value == usual || value == other) return value == other;
  throw std::invalid_argument(
      fmt::format("{} is '{}'; it takes {} or {}", name, value, usual, other));
}

double Number(const char* name) {
  const std::string value = Variable(name);
  char* end = nullptr;
  const double number = std::strtod(value.c_str(), &end);
  if (*end == '\0' && number >= 0 && number <= 1e9) return number;
  throw std::invalid_argument(
      fmt::format("{} is '{}'; it takes a number from 0 to 1e9", name, value));
}

void Say(const char* text) { std::fprintf(stderr, "ascsim: %s\n", text); }

class Environment final : public Session::State {
 public:
  Environment() {
    keeps_launches = false;
    owns_process = true;
    options = OptionsFromEnvironment();
    if (!options.chip.empty()) chip = &FindChip(options.chip);
    if (const std::string path = Variable(kJournalVariable); !path.empty()) journal_.emplace(path);
    options.time = keeps_profiles = IsSetTo("ASCSIM_PROFILE", "1", "0");
  }

  void OnNewFinding() override {
    std::fflush(stdout);
    std::fputs(Describe(report.findings.back()).c_str(), stderr);
    Record([&](const JournalWriter& journal) { journal.Add(report.findings.back()); });
  }

  void OnLaunchStart(const KernelCall& call) override {
    const ProcessLock lock;
    if (!std::exchange(has_launched_, true)) {
      if (!options.compute_values) Say("note: no values are computed, so no output holds a result");
      if (!options.check) Say("note: the search for races and unset memory is off");
    }
    Record([&](const JournalWriter& journal) { journal.StartLaunch(call, options); });
  }

  void OnLaunchEnd() override {
    Record([](const JournalWriter& journal) { journal.EndLaunch(); });
  }

  void KeepProfile(LaunchProfile&& profile) override {
    Record([&](const JournalWriter& journal) {
      timelines_.Apply(profile);
      journal.Add(profile);
    });
  }

  // A forked child answers only for its own findings.
  void ForgetFindings() {
    report.findings.clear();
    sites.clear();
  }

  // The status that the process must exit with, or 0 to leave the program's own.
  int Close() {
    const ProcessLock lock;
    if (Core* core = Core::CurrentOrNull(); core != nullptr && &core->findings() == this) {
      core->Report(FindingId::kCrash, Severity::kError, core->last_line(),
                   fmt::format("kernel {} ended the process", core->launch().kernel),
                   "return from the kernel instead of calling exit");
    }
    if (has_launched_) Record([](const JournalWriter& journal) { journal.Close(); });
    const int status = ExitStatus(report.findings);
    return status == 0 && has_lost_entries_ ? kBadUsage : status;
  }

 private:
  template <class Write>
  void Record(Write write) {
    const ProcessLock lock;
    try {
      if (journal_ && !has_lost_entries_) write(*journal_);
    } catch (const std::exception& error) {
      Say(error.what());
      has_lost_entries_ = true;
    }
  }

  std::optional<JournalWriter> journal_;
  TimelineLimit timelines_;
  bool has_launched_ = false;
  bool has_lost_entries_ = false;
};

// Never destroyed: static destructors may launch kernels.
Environment* environment = nullptr;

[[noreturn]] void ExitNow(int status) {
  std::cout.flush();
  std::fflush(nullptr);
  _exit(status);
}

// Runs after the program's own static destructors and atexit handlers.
[[gnu::destructor]] void CloseEnvironment() {
  const ProcessLock lock;
  if (environment == nullptr) return;
  if (const int status = environment->Close(); status != 0) ExitNow(status);
}

[[gnu::constructor]] void ForgetFindingsInChildren() {
  pthread_atfork(nullptr, nullptr, [] {
    if (environment != nullptr) environment->ForgetFindings();
  });
}

}  // namespace

SessionOptions OptionsFromEnvironment() {
  SessionOptions options;
  options.chip = Variable("ASCSIM_CHIP");
  if (!options.chip.empty()) FindChip(options.chip);
  options.compute_values = !IsSetTo("ASCSIM_VALUES", "0", "1");
  options.check = options.compute_values ? !IsSetTo("ASCSIM_CHECK", "0", "1")
                                         : IsSetTo("ASCSIM_CHECK", "1", "0");
  if (const std::string cache = Variable("ASCSIM_CACHE"); !cache.empty()) {
    options.cache = CacheStateNamed(cache);
  }
  if (const std::string text = Variable("ASCSIM_WARM_UPS"); !text.empty()) {
    const double count = Number("ASCSIM_WARM_UPS");
    if (count > kMostWarmUps || count != std::floor(count)) {
      throw std::invalid_argument(fmt::format(
          "ASCSIM_WARM_UPS is '{}'; it takes a whole number from 0 to {}", text, kMostWarmUps));
    }
    options.warm_ups = static_cast<int>(count);
  }
  if (IsSetTo("ASCSIM_NUMERICS", "worst-case", "nominal")) options.numerics = Numerics::kWorstCase;
  options.shadow = IsSetTo("ASCSIM_SHADOW", "1", "0");
  if (options.shadow && !options.compute_values)
    throw std::invalid_argument("the float64 shadow needs values, and this run computes none");
  options.mhz = Number("ASCSIM_MHZ");
  options.vector_cores = static_cast<int>(Number("ASCSIM_VECTOR_CORES"));
  options.time_limit_s = Number("ASCSIM_TIME_LIMIT");
  return options;
}

Session::State& EnvironmentSession() {
  const ProcessLock lock;
  try {
    if (environment == nullptr) environment = new Environment;
  } catch (const std::exception& error) {
    Say(error.what());
    ExitNow(kBadUsage);
  }
  return *environment;
}

}  // namespace ascsim
