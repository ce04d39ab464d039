#pragma once

namespace ascsim {

// Guards all that threads share: global memory, handles, signal handlers and sessions. It is one
// lock, which a thread may take again, so that fork can hold it and the child finds all in order.
class ProcessLock {
 public:
  ProcessLock();
  ~ProcessLock();
  ProcessLock(const ProcessLock&) = delete;
  ProcessLock& operator=(const ProcessLock&) = delete;
};

// The one object of its type, made at first use. It is never destroyed, since programs launch
// kernels and free memory from their own static destructors.
template <class T>
T& Lasting() {
  static T* object = nullptr;
  const ProcessLock lock;
  if (object == nullptr) object = new T;
  return *object;
}

}  // namespace ascsim
