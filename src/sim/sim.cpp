// The `sim:` devices. Each architecture's module is loaded when it is first used, so that a program
// which stays on the CPU never pays for them.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <string>

#include "ascend/selection.h"
#include "core/backends.h"
#include "core/names.h"
#include "sim/module.h"

namespace ogive::sim {
namespace {

using Entry = decltype(&OgiveSimRun);

std::string LibraryFolder() {
  Dl_info info{};
  if (dladdr(reinterpret_cast<void*>(&LibraryFolder), &info) == 0) return ".";
  const std::unique_ptr<char, decltype(&std::free)> real(realpath(info.dli_fname, nullptr),
                                                         &std::free);
  const std::string path = real ? real.get() : info.dli_fname;
  return path.substr(0, path.rfind('/'));
}

// Found at load time, since the loader's path may be relative to a folder that is left later.
const std::string kLibraryFolder = LibraryFolder();

std::string ModulePath(const char* architecture) {
  return kLibraryFolder + "/libogive_sim_" + architecture + ".so";
}

Entry Load(const char* architecture) {
  void* module = dlopen(ModulePath(architecture).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = module != nullptr ? dlsym(module, "OgiveSimRun") : nullptr;
  if (entry == nullptr) ThrowUnavailable(std::string("cannot load the model: ") + dlerror());
  return reinterpret_cast<Entry>(entry);
}

// Whether the chip exists is for the model to say.
Entry EntryFor(std::string_view chip) {
  if (ascend::ArchitectureOf(chip) == ascend::Architecture::kDav3510) {
    static const Entry entry = Load("3510");
    return entry;
  }
  static const Entry entry = Load("2201");
  return entry;
}

DeviceInfo Describe(const char* name, const char* architecture, const char* chip) {
  const std::string path = ModulePath(architecture);
  if (access(path.c_str(), R_OK) != 0) return {name, true, false, path + " is missing"};
  return {name, true, true, std::string("the Ascend C kernels on a model of the ") + chip};
}

}  // namespace

void Run(const Call& call, std::string_view model) {
  if (model.empty()) {
    ThrowInvalid("the sim device needs a chip: sim:910b, sim:950, or sim: and a SoC name");
  }
  EntryFor(model)(call, std::string(model).c_str());
}

std::vector<DeviceInfo> Devices() {
  return {Describe("sim:910b", "2201", "Ascend910B2"),
          Describe("sim:950", "3510", "Ascend950PR_9589")};
}

}  // namespace ogive::sim
