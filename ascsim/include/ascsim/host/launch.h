// What `kernel<<<blocks, bytes, stream>>>(arguments)` becomes once `ascsim cc` has rewritten it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "ascsim/kernel_call.h"
#include "ascsim/source_line.h"

#ifdef __NPU_ARCH__
#include "ascsim/keywords.h"  // For ASCSIM_ARCH, under any compiler.
#endif

#ifndef ASCSIM_AUTO_SYNC
#define ASCSIM_AUTO_SYNC 1
#endif
#ifndef ASCSIM_VF_FUSION
#define ASCSIM_VF_FUSION 0
#endif
#ifndef ASCSIM_RESERVES_API_BYTES
#define ASCSIM_RESERVES_API_BYTES 1
#endif
#ifndef ASCSIM_RESERVES_VF_STACK
#define ASCSIM_RESERVES_VF_STACK 1
#endif

namespace ascsim {

// Runs the kernel. If it faults, the next synchronisation of the stream says so.
void LaunchOnStream(const KernelCall& call, void* stream);

// Tells the platform queries which chip to describe when nobody has named one.
void NoteArchitecture(int architecture);

#ifdef ASCSIM_ARCH
// The options of this translation unit; the name has internal linkage.
constexpr KernelBuild kThisBuild{ASCSIM_ARCH, ASCSIM_AUTO_SYNC, ASCSIM_VF_FUSION,
                                 ASCSIM_RESERVES_API_BYTES, ASCSIM_RESERVES_VF_STACK};

// The priority puts this ahead of any global object that asks the platform.
__attribute__((constructor(101))) static void NoteThisArchitecture() {
  NoteArchitecture(ASCSIM_ARCH);
}
#endif

namespace launch {

// The second value in `<<<>>>`: a size of dynamic Unified Buffer, or in older code a null pointer.
struct Reserved {
  Reserved() = default;
  template <class T>
  Reserved(const T& /*value*/) {}
};

template <class... Parameters>
struct Signature {};

struct SignatureOf {
  template <class... Parameters>
  Signature<Parameters...> operator()(void (*kernel)(Parameters...)) const;
};

template <class T>
const void* AddressIfPointer(const T& value) {
  if constexpr (std::is_pointer_v<T> && !std::is_function_v<std::remove_pointer_t<T>>) {
    return const_cast<const void*>(static_cast<const volatile void*>(value));
  } else {
    return nullptr;
  }
}

// Evaluates the arguments once, then gives each block its own copy of them.
template <class Kernel>
struct Deduced {
  KernelCall call;
  Kernel kernel;
  void* stream;

  template <class... Arguments>
  void operator()(Arguments... arguments) {
    const void* const addresses[] = {AddressIfPointer(arguments)..., nullptr};
    void* const variables[] = {static_cast<void*>(__builtin_addressof(arguments))..., nullptr};
    static constexpr uint64_t kBytes[] = {sizeof(Arguments)..., 0};
    auto block = [&] { kernel(arguments...); };
    call.arguments = addresses;
    call.variables = variables;
    call.variable_bytes = kBytes;
    call.argument_count = sizeof...(Arguments);
    call.body = [](void* context) { (*static_cast<decltype(block)*>(context))(); };
    call.context = &block;
    LaunchOnStream(call, stream);
  }
};

// Where the parameters are known, arguments convert as in an ordinary call: NULL, 0 and {1, 2}.
template <class Kernel, class... Parameters>
struct Typed {
  Deduced<Kernel> deduced;

  void operator()(Parameters... arguments) { deduced(arguments...); }

  // The kernel has default arguments.
  template <class... Arguments,
            std::enable_if_t<(sizeof...(Arguments) < sizeof...(Parameters)), int> = 0>
  void operator()(Arguments... arguments) {
    deduced(arguments...);
  }
};

template <class Kernel, class... Parameters>
Typed<Kernel, Parameters...> WithSignature(Deduced<Kernel> deduced, Signature<Parameters...>) {
  return {deduced};
}

// `probe` can be called with a SignatureOf unless the kernel is a template with deduced arguments.
template <class Probe, class Kernel>
auto Configure(const KernelBuild& build, const char* name, Probe /*probe*/, Kernel kernel,
               uint32_t blocks, Reserved /*reserved*/ = {}, void* stream = nullptr,
               SourceLine where = Here()) {
  const Deduced<Kernel> deduced{{name, where, build, blocks}, kernel, stream};
  if constexpr (std::is_invocable_v<Probe, SignatureOf>) {
    return WithSignature(deduced, std::invoke_result_t<Probe, SignatureOf>{});
  } else {
    return deduced;
  }
}

// ACLRT_LAUNCH_KERNEL passes addresses as void*, and a struct by its address.
template <class Parameter, class Argument>
Parameter FromStubArgument(Argument argument) {
  if constexpr (std::is_pointer_v<Argument> && !std::is_pointer_v<Parameter>) {
    return *static_cast<std::remove_reference_t<Parameter>*>(argument);
  } else {
    return static_cast<Parameter>(argument);
  }
}

template <class... Parameters, class... Arguments>
uint32_t FromStub(const KernelBuild& build, const char* name, SourceLine where,
                  void (*kernel)(Parameters...), uint32_t blocks, void* stream,
                  Arguments... arguments) {
  Deduced<decltype(kernel)>{
      {name, where, build, blocks}, kernel, stream}(FromStubArgument<Parameters>(arguments)...);
  return 0;
}

}  // namespace launch
}  // namespace ascsim
