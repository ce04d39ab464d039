// Tiling keys that stand for a kernel's template arguments. The host side records the
// declarations; `ascsim op` then instantiates the kernel for each selected combination.
#pragma once

#include <cstdint>

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#if defined(ASCSIM_ARCH) || defined(__NPU_ARCH__)

#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)

#else

#include "ascsim/op/registry.h"

#define ASCENDC_TPL_UI_RANGE ::ascsim::op::KeyField::kRanges
#define ASCENDC_TPL_UI_LIST ::ascsim::op::KeyField::kList
#define ASCENDC_TPL_UI_MIX ::ascsim::op::KeyField::kRangesAndList
#define ASCENDC_TPL_INPUT(index) (::ascsim::op::KeyField::kInputMark + (index))
#define ASCENDC_TPL_OUTPUT(index) (::ascsim::op::KeyField::kOutputMark + (index))

#define ASCSIM_KEY_FIELD(kind, name, bits, ...)                     \
  ::ascsim::op::KeyField {                                          \
    ::ascsim::op::KeyField::Kind::kind, name, bits, { __VA_ARGS__ } \
  }

#define ASCENDC_TPL_DATATYPE_DECL(name, ...) ASCSIM_KEY_FIELD(kType, #name, 8, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_DECL(name, ...) ASCSIM_KEY_FIELD(kCode, #name, 8, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) ASCSIM_KEY_FIELD(kCode, #name, 8, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) ASCSIM_KEY_FIELD(kCode, #name, 8, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) ASCSIM_KEY_FIELD(kCode, #name, 1, __VA_ARGS__)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) ASCSIM_KEY_FIELD(kUnsigned, #name, bits, __VA_ARGS__)

#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DATATYPE_DECL
#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_FORMAT_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_KERNEL_TYPE_DECL
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_UINT_SEL(name, ...) ASCSIM_KEY_FIELD(kUnsigned, #name, 0, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) ASCSIM_KEY_FIELD(kNoArgument, "", 0, 0)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) ASCSIM_KEY_FIELD(kNoArgument, "", 0, 0)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) ASCSIM_KEY_FIELD(kNoArgument, "", 0, 0)

#define ASCENDC_TPL_ARGS_DECL(name, ...)                                             \
  ASCSIM_AT_LOAD = ::ascsim::op::KeepFirst(::ascsim::op::LocalRegistry().key_fields, \
                                           ::ascsim::op::KeyFields{__VA_ARGS__})
#define ASCENDC_TPL_ARGS_SEL(...) \
  ::ascsim::op::KeyFields { __VA_ARGS__ }
#define ASCENDC_TPL_SEL(...)                                                             \
  ASCSIM_AT_LOAD = ::ascsim::op::KeepFirst(::ascsim::op::LocalRegistry().key_selections, \
                                           std::vector<::ascsim::op::KeyFields>{__VA_ARGS__})

#define GET_TPL_TILING_KEY(...)                                     \
  ::ascsim::op::EncodeKey(::ascsim::op::LocalRegistry().key_fields, \
                          ::ascsim::op::KeyArguments({__VA_ARGS__}))
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
