// DumpTensor for raw pointers and registers.
#pragma once

#include "kernel_operator.h"

template <class T>
static void asc_dump(const T* data, uint32_t label, uint32_t count, ASCSIM_WHERE) {
  if (ASCSIM_DUMPS) ascsim::Dump({"asc_dump", where}, data, ascsim::TypeOf<T>(), label, count);
}

template <class T>
static void asc_dump_gm(const T* data, uint32_t label, uint32_t count, ASCSIM_WHERE) {
  asc_dump(data, label, count, where);
}

template <class T>
static void asc_dump_ubuf(const T* data, uint32_t label, uint32_t count, ASCSIM_WHERE) {
  asc_dump(data, label, count, where);
}

// GetPhyAddr counts from one base, whichever buffer a tensor is in.
#define ASCSIM_DUMP_IN(Name, position)                                                       \
  template <class T>                                                                         \
  static void Name(const T* data, uint32_t label, uint32_t count, ASCSIM_WHERE) {            \
    const auto address =                                                                     \
        static_cast<uint32_t>(reinterpret_cast<uintptr_t>(data) - ascsim::LocalAddress({})); \
    const ascsim::LocalView view{address, 0, ascsim::LocalView::kUnknownLimit, -1,           \
                                 AscendC::TPosition::position};                              \
    AscendC::DumpTensor(AscendC::LocalTensor<T>(view), label, count, where);                 \
  }
ASCSIM_DUMP_IN(asc_dump_l1buf, A1)
ASCSIM_DUMP_IN(asc_dump_cbuf, CO1)
#undef ASCSIM_DUMP_IN

#if ASCSIM_ARCH == 3510
template <class T>
static void asc_dump(const AscendC::Reg::RegTensor<T>& source, uint32_t label, uint32_t count,
                     ASCSIM_WHERE) {
  if (!ASCSIM_DUMPS) return;
  ascsim::DumpRegister({"asc_dump", where}, source.reg->bytes, ascsim::TypeOf<T>(), label, count);
}

template <class T>
static void asc_dump_reg(const AscendC::Reg::RegTensor<T>& source, uint32_t label, uint32_t count,
                         ASCSIM_WHERE) {
  asc_dump(source, label, count, where);
}
#endif
