// The vendor's compiler inlines device functions whatever the flags, so each call has its own copy
// of the code. This does the same to the author's functions, up to a size, and leaves the API's as
// calls.
#pragma once

#include <cstdint>
#include <vector>

namespace llvm {
class CallBase;
class Function;
class Module;
}  // namespace llvm

namespace ascsim::frontend {

struct DeviceFunction {
  llvm::Function* function;
  bool is_kernel;
};

// Returns the kernels, and the device functions that may still be called.
std::vector<DeviceFunction> InlineDeviceFunctions(llvm::Module& module);

// Of the calls that are left, those that stand for something else.
enum class CallRole : uint8_t {
  kOrdinary,
  kWidensFloat16,  // One instruction on a card, as is the next.
  kNarrowsToFloat16,
  kClosesVectorLoop,
  kNamesSourceLine,
  kInformsChecker,  // Not there on a card. If it gives anything, that is its first argument.
};

CallRole RoleOf(const llvm::CallBase& call);

}  // namespace ascsim::frontend
