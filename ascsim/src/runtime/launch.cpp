// The only place that knows both the checker and the timing model.
#include "runtime/launch.h"

#include <fmt/format.h>

#include <algorithm>
#include <cfenv>
#include <cstring>
#include <optional>

#include "checker/checker.h"
#include "checker/host/host_site.h"
#include "checker/host/launch_footprint.h"
#include "core/block_scheduler.h"
#include "core/core.h"
#include "core/crash_guard.h"
#include "core/process_lock.h"
#include "dataflow/dataflow.h"
#include "runtime/call_stacks.h"
#include "runtime/current_session.h"
#include "runtime/device.h"
#include "runtime/session_state.h"
#include "runtime/stray_pointers.h"
#include "timing/timing.h"

namespace ascsim {
namespace {

constexpr uint32_t kMostBlocks = 65535;

// The host may round upwards or flush subnormals; the model must not.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&host_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&host_); }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;

 private:
  std::fenv_t host_{};
};

std::vector<GlobalBuffer> ArgumentBuffers(const KernelCall& call) {
  std::vector<GlobalBuffer> buffers;
  for (int position = call.argument_count - 1; position >= 0; --position) {
    const std::optional<GlobalBuffer> handed = TheDevice().memory().Find(call.arguments[position]);
    if (!handed) continue;
    auto known = std::find_if(buffers.begin(), buffers.end(), [&](const GlobalBuffer& buffer) {
      return buffer.address == handed->address;
    });
    if (known == buffers.end()) known = buffers.insert(known, *handed);
    known->argument = position;
  }
  return buffers;
}

double TimeLimit(const Session::State& session, const Launch& launch) {
  if (session.options.time_limit_s > 0) return session.options.time_limit_s;
  uint64_t handed = 0;  // Perhaps by another session.
  for (const GlobalBuffer& buffer : launch.buffers) handed += buffer.bytes;
  const uint64_t bytes = std::max(handed, TheDevice().memory().AllocatedBytes(&session));
  return 10 + static_cast<double>(bytes) / 4e6;
}

void RequireLaunchable(const KernelCall& call, const Chip& chip) {
  if (static_cast<int>(chip.architecture) != call.build.architecture) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("kernel {} was built for dav-{} and cannot run on {}", call.name,
                     call.build.architecture, chip.name),
         fmt::format("build it with --npu-arch=dav-{}, or choose another chip",
                     static_cast<int>(chip.architecture)));
  }
  if (call.blocks == 0 || call.blocks > kMostBlocks) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("kernel {} is launched with {} blocks; a launch takes 1 to {}", call.name,
                     call.blocks, kMostBlocks),
         "skip the launch when there is no work, and loop inside the kernel when there is more");
  }
}

[[noreturn]] void FailAsCrashed(const Core& core, const Crash& crash) {
  if (crash.signal == SIGXCPU) core.FailAsHung();
  std::vector<std::string> notes{fmt::format(
      "this is the last line that {} is known to have reached; gdb stops at the exact one",
      core.name())};
  const std::string& kernel = core.launch().kernel;
  if (crash.signal != SIGSEGV && crash.signal != SIGBUS) {
    const char* cause = crash.signal == SIGFPE    ? "divided an integer by zero"
                        : crash.signal == SIGABRT ? "aborted"
                                                  : "ran an illegal instruction";
    Fail(crash.signal == SIGABRT ? FindingId::kAssertion : FindingId::kCrash, core.last_line(),
         fmt::format("kernel {} {}", kernel, cause), {}, notes);
  }
  if (const std::optional<GlobalBuffer> buffer = TheDevice().memory().Find(crash.address)) {
    const auto offset =
        reinterpret_cast<intptr_t>(crash.address) - static_cast<int64_t>(buffer->address);
    notes.push_back(
        fmt::format("that is byte {} of a device allocation of {} bytes", offset, buffer->bytes));
  }
  Fail(FindingId::kOutOfBounds, core.last_line(),
       fmt::format("kernel {} touched {}, where there is no memory", kernel,
                   crash.has_address ? fmt::format("address {}", crash.address) : "a wild address"),
       "check the raw pointers and array indices after this line", notes);
}

void RunCore(const KernelCall& call, LaunchContext& context, uint32_t index, CrashGuard& guard) {
  Core core(context, index, guard);
  try {
    if (const std::optional<Crash> crash = guard.Run([&] { call.body(call.context); })) {
      FailAsCrashed(core, *crash);
    }
  } catch (const KernelFault&) {
    throw;
  } catch (const std::exception& error) {
    Fail(FindingId::kCrash, core.last_line(),
         fmt::format("kernel {} ended in an exception: {}", call.name, error.what()));
  }
  core.Finish();
}

void RunCores(const KernelCall& call, const StrayPointers& strays, LaunchContext& context,
              CallStacks& stacks) {
  const CallStacks::CoreScope scope(&stacks, __builtin_frame_address(0));
  const GlobalMemory::Access access(context.memory);
  const HandedHostPointers handed(strays.within());
  const DefaultFloatingPoint floating_point;
  CrashGuard guard(context.time_limit_s);
  try {
    for (uint32_t index = 0; context.scheduler.TakeCore(index);) {
      RunCore(call, context, index, guard);
    }
  } catch (const KernelFault& fault) {
    context.findings.Report(strays.Explain(fault.finding()));
    context.scheduler.Abort();
  } catch (const BlockScheduler::Cancelled&) {
    context.scheduler.Abort();
  }
}

void CloseArguments(const Launch& launch, FindingSink& findings) {
  GlobalMemory& memory = TheDevice().memory();
  for (const GlobalBuffer& buffer : launch.buffers) {
    const auto* address = reinterpret_cast<const void*>(buffer.address);
    memory.MarkFilled(address);  // Stores through raw pointers leave no other trace.
    if (!memory.TakeOverrun(address)) continue;
    findings.Report(MakeFinding(
        FindingId::kOutOfBounds, Severity::kError, launch.where,
        fmt::format("kernel {} stored through a raw pointer past the end of argument {}, which has "
                    "{} bytes",
                    launch.kernel, buffer.argument + 1, buffer.bytes),
        "stop the scalar loop at the tensor's length"));
  }
}

// Only a warning, since one of the vendor's own samples does it.
void ReportLeftOverSignal(const LaunchContext& context) {
  const std::optional<SourceLine> where = context.signals.FirstLeftOver();
  if (!where) return;
  context.findings.Report(MakeFinding(
      FindingId::kFlagMisuse, Severity::kWarning, *where,
      "a cross-core flag is still set when the kernel ends; the manual leaves the effect undefined",
      "give each CrossCoreSetFlag a CrossCoreWaitFlag on every core that it reaches"));
}

RangeSet UnwrittenIn(const GlobalBuffer& buffer) {
  const ProcessLock lock;
  return TheDevice().unwritten().In(buffer);
}

// What a launch wrote is unknown if it was cut short or unchecked.
void TellHostChecks(const KernelCall& call, StreamId stream, const LaunchFootprint* footprint) {
  const ProcessLock lock;
  Device& device = TheDevice();
  if (footprint == nullptr) return device.unwritten().AssumeAllWritten();
  bool is_on_cpu = false;
  for (const GlobalBuffer& buffer : ArgumentBuffers(call)) {
    if (buffer.host_visible) device.unwritten().AssumeWritten(buffer);
    is_on_cpu |= buffer.host_visible;
  }
  // An operator's launch has only its kernel's line, where the aclnn call's says more.
  HostSite site = call.variables == nullptr ? CurrentHostSite() : HostSite{};
  site.line = call.where;
  device.Emit({.call = HostCall::kLaunch,
               .name = fmt::format("kernel {}", call.name),
               .site = site,
               .stream = is_on_cpu ? kOnHost : stream,
               .uses = footprint->Uses()});
}

// Throws KernelFault for what goes wrong outside the blocks.
bool Run(const KernelCall& call, const StrayPointers& strays, CoreMix mix, Session::State& session,
         LaunchFootprint& footprint, LaunchSummary& summary) {
  const Chip& chip = CurrentChip(static_cast<Architecture>(call.build.architecture));
  RequireLaunchable(call, chip);
  const Launch launch{call.name,
                      call.where,
                      &chip,
                      call.blocks,
                      call.build.auto_sync,
                      call.build.vf_fusion,
                      ArgumentBuffers(call),
                      mix,
                      &footprint.unwritten()};
  for (const GlobalBuffer& buffer : launch.buffers) footprint.OnGlobalBuffer(buffer);
  const SessionOptions options = session.options;

  std::function<void()> worker;
  BlockScheduler scheduler(launch, [&] { worker(); });
  LaunchContext context{launch,  call.build, options, TheDevice().memory(),
                        session, scheduler,  {},      TimeLimit(session, launch)};
  session.leftovers.StartLaunch();
  context.leftovers = &session.leftovers;
  CallStacks stacks(launch);
  worker = [&] { RunCores(call, strays, context, stacks); };

  std::unique_ptr<LaunchObserver> checker;
  std::unique_ptr<LaunchTimer> timer;
  if (options.check) context.observers.push_back((checker = MakeChecker(launch, session)).get());
  if (options.check) context.observers.push_back(&footprint);
  std::unique_ptr<LaunchObserver> dataflow;
  Question* const question = session.question ? &*session.question : nullptr;
  if (options.compute_values && (options.check || options.shadow || question != nullptr)) {
    dataflow = MakeDataflow(launch, session, stacks, {options.check, options.shadow, question});
    context.observers.push_back(dataflow.get());
  }
  if (options.check || options.time) context.observers.insert(context.observers.begin(), &stacks);
  if (options.time) context.observers.push_back((timer = MakeLaunchTimer(launch, options)).get());

  const bool completed = scheduler.Run();
  summary.lines_reached = context.lines.Digest();
  if (!completed) return false;
  for (LaunchObserver* observer : context.observers) observer->OnLaunchEnd();
  ReportLeftOverSignal(context);
  CloseArguments(launch, session);
  if (timer) summary.time = timer->time();
  if (timer && session.keeps_profiles) {
    LaunchProfile profile = timer->TakeProfile();
    stacks.Annotate(profile);
    session.KeepProfile(std::move(profile));
  }
  return true;
}

}  // namespace

bool RunKernel(const KernelCall& call, StreamId stream) {
  if (Core::CurrentOrNull() != nullptr) {
    Fail(FindingId::kUnsupportedOnChip, call.where, "a kernel cannot launch another kernel");
  }
  Session::State& session = CurrentSession();
  LaunchSummary summary{call.name, call.blocks, std::nullopt,
                        fmt::format("{}:{}", call.where.file, call.where.line)};
  session.OnLaunchStart(call);
  const GlobalMemory::Access access(TheDevice().memory());
  const StrayPointers strays(call);
  LaunchFootprint footprint(UnwrittenIn);
  bool completed = false;
  try {
    try {
      completed = Run(call, strays, CoreMix{}, session, footprint, summary);
    } catch (const Relaunch& wanted) {
      completed = Run(call, strays, wanted.mix, session, footprint, summary);
    }
  } catch (const KernelFault& fault) {
    session.Report(fault.finding());
  }
  TellHostChecks(call, stream, completed && session.options.check ? &footprint : nullptr);
  session.Record(std::move(summary));
  session.OnLaunchEnd();
  return completed;
}

}  // namespace ascsim
