#pragma once

#include <cstdint>
#include <map>
#include <mutex>

namespace ascsim::acl {

// Objects behind opaque handles. No handle is given out twice, so a stale one is always noticed.
template <class Object>
class Handles {
 public:
  void* Create() {
    const std::lock_guard lock(mutex_);
    next_ += alignof(std::max_align_t);
    return objects_.emplace(reinterpret_cast<void*>(next_), Object{}).first->first;
  }

  bool Destroy(void* handle) {
    const std::lock_guard lock(mutex_);
    return objects_.erase(handle) != 0;
  }

  // Calls `visit(Object&)` under the lock. False if the handle is not live.
  template <class Visitor>
  bool With(void* handle, Visitor visit) {
    const std::lock_guard lock(mutex_);
    const auto found = objects_.find(handle);
    if (found != objects_.end()) visit(found->second);
    return found != objects_.end();
  }

  bool Contains(void* handle) {
    return With(handle, [](Object&) {});
  }

 private:
  std::mutex mutex_;
  std::map<void*, Object> objects_;
  uintptr_t next_ = 0;
};

// A table that is never destroyed, as programs free their handles in static destructors too.
template <class Object>
Handles<Object>& Table() {
  static auto* const table = new Handles<Object>;
  return *table;
}

}  // namespace ascsim::acl
