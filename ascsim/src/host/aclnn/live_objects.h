#pragma once

#include <set>

#include "core/process_lock.h"

namespace ascsim::aclnn {

// The objects of one type that the program may still use, so that a stale pointer is refused.
template <class T>
class LiveObjects {
 public:
  static T* Add(T* object) {
    const ProcessLock lock;
    Lasting<LiveObjects>().objects_.insert(object);
    return object;
  }

  static bool Remove(const T* object) {
    const ProcessLock lock;
    return Lasting<LiveObjects>().objects_.erase(object) != 0;
  }

  static bool Contains(const T* object) {
    const ProcessLock lock;
    return Lasting<LiveObjects>().objects_.contains(object);
  }

 private:
  std::set<const T*> objects_;
};

}  // namespace ascsim::aclnn
