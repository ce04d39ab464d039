// The session of a program that makes none: see current_session.h.
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <stdexcept>
#include <string_view>

#include "chips/chip.h"
#include "core/process_lock.h"
#include "profile/profile.h"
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

// The program may change its working directory before the path is used.
std::string AbsolutePath(const char* name) {
  std::string path = Variable(name);
  char directory[4096];
  if (path.empty() || path[0] == '/' || getcwd(directory, sizeof directory) == nullptr) return path;
  return fmt::format("{}/{}", directory, path);
}

void ReplaceFile(const std::string& path, const std::string& text) {
  const std::string temporary = fmt::format("{}.{}.tmp", path, getpid());
  std::FILE* file = std::fopen(temporary.c_str(), "w");
  bool written = file != nullptr && std::fwrite(text.data(), 1, text.size(), file) == text.size();
  written = file != nullptr && std::fclose(file) == 0 && written;
  if (written && std::rename(temporary.c_str(), path.c_str()) == 0) return;
  const std::string cause = std::strerror(errno);
  std::remove(temporary.c_str());
  throw std::runtime_error(fmt::format("cannot write {}: {}", path, cause));
}

class Environment final : public Session::State {
 public:
  Environment() {
    keeps_launches = false;
    options = OptionsFromEnvironment();
    if (!options.chip.empty()) chip = &FindChip(options.chip);
    options.time = !profile_folder_.empty();
    WriteReport();
  }

  void OnNewFinding() override {
    std::fflush(stdout);
    std::fputs(Describe(report.findings.back()).c_str(), stderr);
    Attempt([&] { WriteReport(); });
  }

  void KeepProfile(LaunchProfile&& profile) override {
    if (profile_folder_.empty()) return;
    const ProcessLock lock;
    profile_.Add(std::move(profile));
    has_profile_ = true;
  }

  // The status that the process must exit with, or 0 to leave the program's own.
  int Close() {
    if (getpid() != owner_) return 0;  // A forked child has not made these findings.
    const ProcessLock lock;
    if (has_profile_) {
      std::fputs(profile_.Summary().c_str(), stdout);
      Attempt([&] { profile_.Write(profile_folder_); });
    }
    const int status = ExitStatus(report.findings);
    return status == 0 && lost_output_ ? kBadUsage : status;
  }

 private:
  void WriteReport() const {
    if (!report_path_.empty()) ReplaceFile(report_path_, ToJson(report.findings));
  }

  template <class Write>
  void Attempt(Write write) {
    try {
      write();
    } catch (const std::exception& error) {
      std::fprintf(stderr, "ascsim: %s\n", error.what());
      lost_output_ = true;
    }
  }

  const std::string report_path_ = AbsolutePath("ASCSIM_REPORT");
  const std::string profile_folder_ = AbsolutePath("ASCSIM_PROFILE");
  const pid_t owner_ = getpid();
  Profile profile_;
  bool has_profile_ = false;
  bool lost_output_ = false;
};

// Never destroyed: static destructors may launch kernels.
std::atomic<Environment*> environment = nullptr;

[[noreturn]] void ExitNow(int status) {
  std::cout.flush();
  std::fflush(nullptr);
  _exit(status);
}

// Runs after the program's own static destructors and atexit handlers.
[[gnu::destructor]] void CloseEnvironment() {
  if (environment == nullptr) return;
  if (const int status = environment.load()->Close(); status != 0) ExitNow(status);
}

}  // namespace

SessionOptions OptionsFromEnvironment() {
  SessionOptions options;
  options.chip = Variable("ASCSIM_CHIP");
  if (!options.chip.empty()) FindChip(options.chip);
  options.compute_values = !IsSetTo("ASCSIM_VALUES", "0", "1");
  options.check = options.compute_values ? !IsSetTo("ASCSIM_CHECK", "0", "1")
                                         : IsSetTo("ASCSIM_CHECK", "1", "0");
  if (IsSetTo("ASCSIM_CACHE", "cold", "warm")) options.cache = CacheState::kCold;
  if (IsSetTo("ASCSIM_NUMERICS", "worst-case", "nominal")) options.numerics = Numerics::kWorstCase;
  options.mhz = Number("ASCSIM_MHZ");
  options.vector_cores = static_cast<int>(Number("ASCSIM_VECTOR_CORES"));
  options.time_limit_s = Number("ASCSIM_TIME_LIMIT");
  return options;
}

Session::State& EnvironmentSession() {
  static Environment* const made = [] {
    try {
      return environment = new Environment;
    } catch (const std::exception& error) {
      std::fprintf(stderr, "ascsim: %s\n", error.what());
      ExitNow(kBadUsage);
    }
  }();
  return *made;
}

}  // namespace ascsim
