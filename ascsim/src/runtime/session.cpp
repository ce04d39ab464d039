#include "ascsim/session.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "chips/chip.h"
#include "core/process_lock.h"
#include "model/debugger.h"
#include "runtime/call_stacks.h"
#include "runtime/current_session.h"
#include "runtime/device.h"
#include "runtime/session_state.h"

namespace ascsim {
namespace {

thread_local Session::State* innermost_session = nullptr;
std::atomic<bool> all_watch_host_code = false;

}  // namespace

void WatchHostCode() { all_watch_host_code = true; }

bool Session::State::WatchesHostCode() const {
  return options.check && (owns_process || all_watch_host_code);
}

void Session::State::Report(Finding finding) {
  const ProcessLock lock;
  if (!sites.emplace(finding.id, finding.severity, finding.file, finding.line).second) return;
  CallStacks::Annotate(finding);
  debugger::OnFinding(finding);
  report.findings.push_back(std::move(finding));
  OnNewFinding();
}

void Session::State::ReportIfCopiedBack(uint64_t address, uint64_t bytes, Finding finding) {
  const ProcessLock lock;
  CallStacks::Annotate(finding);
  TheDevice().unwritten().Hold(address, bytes, std::move(finding));
}

void Session::State::Record(LaunchSummary launch) {
  const ProcessLock lock;
  if (launch.time) modelled_us += launch.time->task_us;
  if (keeps_launches) report.launches.push_back(std::move(launch));
}

Session::Session(const SessionOptions& options) : state_(std::make_unique<State>()) {
  state_->options = options;
  if (!options.chip.empty()) state_->chip = &FindChip(options.chip);
  state_->outer = std::exchange(innermost_session, state_.get());
}

Session::~Session() {
  // Sessions that are held by pointer need not end in the reverse order of their making.
  State** link = &innermost_session;
  while (*link != nullptr && *link != state_.get()) link = &(*link)->outer;
  if (*link != nullptr) *link = state_->outer;
}

void Session::Explain(const void* data, WrongOutput output) {
  state_->question = MakeQuestion(reinterpret_cast<uintptr_t>(data), std::move(output));
}

SessionReport Session::TakeReport() {
  const ProcessLock lock;
  state_->sites.clear();
  if (std::optional<Question> question = std::exchange(state_->question, std::nullopt))
    state_->report.explanation = std::move(question->answer);
  return std::exchange(state_->report, {});
}

Session::State& CurrentSession() {
  return innermost_session != nullptr ? *innermost_session : EnvironmentSession();
}

const SessionOptions& CurrentOptions() { return CurrentSession().options; }

const Chip& CurrentChip(Architecture architecture) {
  const Chip* chip = CurrentSession().chip;
  return chip != nullptr ? *chip : DefaultChip(architecture);
}

uint32_t VisibleVectorCores(const Chip& chip) {
  const int asked = CurrentOptions().vector_cores;
  return asked > 0 ? std::min<uint32_t>(asked, chip.vector_cores) : chip.vector_cores;
}

void RequestTiming() {
  Session::State& session = CurrentSession();
  const ProcessLock lock;
  if (!session.options.time) session.options.time = true;
}

double ModelledMicroseconds() {
  Session::State& session = CurrentSession();
  const ProcessLock lock;
  return session.modelled_us;
}

}  // namespace ascsim
