// Takes the steps that its arguments name, in order.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <map>
#include <span>
#include <string_view>
#include <thread>

#include "ascsim/session.h"
#include "launch.h"

namespace {

// The element is that of a buffer of 16.
void Store(const char* name, int element) {
  void* memory = Allocate(64);
  LaunchAs(name, memory, [=] { TensorAt(memory).SetValue(element, 1); });
  aclrtFreeWithDevSync(memory);
}

// The child takes the remaining steps.
void Fork() {
  if (const pid_t child = fork(); child != 0) {
    waitpid(child, nullptr, 0);
    std::exit(0);
  }
}

void ForkBesideLaunches() {
  const auto launch = [] {
    const ascsim::Session session({});
    aclrtSetDevice(0);
    Store("busy", 0);
  };
  std::atomic<bool> is_done = false;
  std::thread busy([&] {
    while (!is_done) launch();
  });
  for (int children = 0; children < 200; ++children) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(20);
      launch();
      _exit(0);
    }
    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0) _exit(1);
  }
  is_done = true;
  busy.join();
}

void AllocateMany() {
  for (int count = 0; count < 100000; ++count) {
    if (Allocate(64) == nullptr) std::exit(1);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string_view, void (*)()> steps = {
      {"clean", [] { Store("clean", 0); }},
      {"other", [] { Store("other", 1); }},
      {"faulty", [] { Store("faulty", 100); }},
      {"exit", [] { LaunchAs("leaver", nullptr, [] { std::exit(0); }); }},
      {"_exit", [] { LaunchAs("leaver", nullptr, [] { _exit(0); }); }},
      {"abort", [] { std::abort(); }},
      {"fork", Fork},
      {"fork-beside-launches", ForkBesideLaunches},
      {"allocate-many", AllocateMany},
  };
  aclrtSetDevice(0);
  for (const char* step : std::span(argv + 1, argc - 1)) steps.at(step)();
}
