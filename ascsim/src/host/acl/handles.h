#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "core/process_lock.h"

namespace ascsim::acl {

// Objects behind opaque handles. No handle is given out twice, so a stale one is always noticed.
template <class Object>
class Handles {
 public:
  void* Create(Object object = {}) {
    const ProcessLock lock;
    next_ += alignof(std::max_align_t);
    return objects_.emplace(reinterpret_cast<void*>(next_), std::move(object)).first->first;
  }

  bool Destroy(void* handle) {
    const ProcessLock lock;
    return objects_.erase(handle) != 0;
  }

  // Calls `visit(Object&)` under the lock. False if the handle is not live.
  template <class Visitor>
  bool With(void* handle, Visitor visit) {
    const ProcessLock lock;
    const auto found = objects_.find(handle);
    if (found != objects_.end()) visit(found->second);
    return found != objects_.end();
  }

  bool Contains(void* handle) {
    return With(handle, [](Object&) {});
  }

 private:
  std::map<void*, Object> objects_;
  uintptr_t next_ = 0;
};

template <class Object>
Handles<Object>& Table() {
  return Lasting<Handles<Object>>();
}

}  // namespace ascsim::acl
