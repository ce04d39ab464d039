#pragma once

#include <set>
#include <string>
#include <tuple>

#include "ascsim/kernel_call.h"
#include "ascsim/session.h"
#include "core/leftovers.h"
#include "dataflow/dataflow.h"
#include "model/observer.h"
#include "timing/launch_profile.h"

namespace ascsim {

// The environment's session serves every thread that has none of its own, hence the lock.
struct Session::State : FindingSink {
  void Report(Finding finding) override;
  void ReportIfCopiedBack(uint64_t address, uint64_t bytes, Finding finding) override;
  bool WatchesHostCode() const;
  void Record(LaunchSummary launch);
  virtual void OnLaunchStart(const KernelCall& /*call*/) {}
  virtual void OnLaunchEnd() {}
  virtual void KeepProfile(LaunchProfile&& /*profile*/) {}

  // Called under the lock, once the finding is the last of report.findings.
  virtual void OnNewFinding() {}

  SessionOptions options;
  const Chip* chip = nullptr;
  State* outer = nullptr;
  bool keeps_launches = true;
  bool keeps_profiles = false;
  bool owns_process = false;

  SessionReport report;
  double modelled_us = 0;
  std::optional<Question> question;
  Leftovers leftovers;
  std::set<std::tuple<FindingId, Severity, std::string, int>> sites;
};

Session::State& CurrentSession();
Session::State& EnvironmentSession();

}  // namespace ascsim
