#include "runtime/launch_interceptor.h"

#include <utility>

namespace ascsim {
namespace {

thread_local LaunchInterceptor* current = nullptr;

}  // namespace

LaunchInterceptor::LaunchInterceptor(std::function<void(const KernelCall&)> take)
    : take_(std::move(take)), outer_(std::exchange(current, this)) {}

LaunchInterceptor::~LaunchInterceptor() { current = outer_; }

bool LaunchInterceptor::Takes(const KernelCall& call) {
  if (current != nullptr) current->take_(call);
  return current != nullptr;
}

}  // namespace ascsim
