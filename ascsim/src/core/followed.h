#pragma once

#include "core/core.h"
#include "model/computation.h"

namespace ascsim {

// Lives while a call computes, and shows the computation to the core's ValueObserver.
class Followed {
 public:
  // `describe` gives the Computation. `result_version` is where a register keeps its value number.
  template <class Describe>
  Followed(Core& core, Describe describe, const uint32_t* result_version = nullptr)
      : observer_(core.value_observer()),
        result_version_(result_version),
        computation_(describe()) {
    if (observer_ == nullptr) return;
    computation_.call = core.AuthorsCall(computation_.call);
    computation_.is_in_library = core.library_call().has_value();
    if (computation_.lanes > 0) observer_->Before(computation_);
  }
  ~Followed() {
    if (observer_ == nullptr || computation_.lanes == 0) return;
    if (result_version_ != nullptr) computation_.dst.version = *result_version_;
    observer_->After(computation_);
  }
  Followed(const Followed&) = delete;
  Followed& operator=(const Followed&) = delete;

 private:
  ValueObserver* observer_;
  const uint32_t* result_version_;
  Computation computation_;
};

}  // namespace ascsim
