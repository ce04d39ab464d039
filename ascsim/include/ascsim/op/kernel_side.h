// How a kernel reaches its tiling data, its tiling key and its workspace.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/keywords.h"
#include "ascsim/source_line.h"

namespace ascsim::op {

uint64_t TilingKey();
// For kernels that are started directly. An operator's own launch ignores it.
void SetTilingKey(uint64_t key);

void LoadTilingBytes(void* to, const void* from, size_t bytes, SourceLine where);

template <class T>
T LoadTiling(const void* from, SourceLine where = Here()) {
  T data;
  LoadTilingBytes(&data, from, sizeof data, where);
  return data;
}

// The keys that this library's kernel has a branch for, as a list that forms while it loads.
struct Branch {
  uint64_t key;
  const Branch* next;
};
[[gnu::visibility("hidden")]] inline const Branch* first_branch = nullptr;

template <uint64_t kKey>
struct __attribute__((visibility("hidden"))) BranchFor {
  static const Branch* Enlist() {
    static const Branch branch{kKey, first_branch};
    return first_branch = &branch;
  }
  static inline const Branch* const listed = Enlist();
  static bool IsTaken() { return TilingKey() == listed->key; }
};

}  // namespace ascsim::op

namespace AscendC {

constexpr size_t RESERVED_WORKSPACE = 16 << 20;

void SetSysWorkspace(uint8_t* workspace);
inline void SetSysWorkSpace(uint8_t* workspace) { SetSysWorkspace(workspace); }
__gm__ uint8_t* GetUserWorkspace(__gm__ uint8_t* workspace);

}  // namespace AscendC

__gm__ uint8_t* GetSysWorkSpacePtr();

#define TILING_KEY_IS(key) (::ascsim::op::BranchFor<(key)>::IsTaken())
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))

// The front end's scan tells `ascsim op` the default struct's name.
#ifdef ASCSIM_HAS_KEYWORDS
#define ASCSIM_PRAGMA(text) _Pragma(#text)
#define REGISTER_TILING_DEFAULT(Struct) ASCSIM_PRAGMA(ascsim_default_tiling Struct)
#else
#define REGISTER_TILING_DEFAULT(Struct)
#endif
#define REGISTER_TILING_FOR_TILINGKEY(condition, Struct)
#define REGISTER_NONE_TILING

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types.
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, tiling) \
  [[maybe_unused]] Struct name = ::ascsim::op::LoadTiling<Struct>(tiling)

#define GET_TILING_DATA_MEMBER(Struct, member, name, tiling)        \
  GET_TILING_DATA_WITH_STRUCT(Struct, ascsim_whole_##name, tiling); \
  auto& name = ascsim_whole_##name.member

#define __tiling_data_ptr__ __gm__
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, pointer, tiling) \
  __gm__ Struct* pointer = reinterpret_cast<__gm__ Struct*>(tiling)
#define COPY_TILING_WITH_STRUCT(Struct, source, pointer)              \
  GET_TILING_DATA_WITH_STRUCT(Struct, ascsim_copy_##pointer, source); \
  const Struct* pointer = &ascsim_copy_##pointer
#define COPY_TILING_WITH_ARRAY(Element, count, source, pointer)                     \
  struct AscsimArray##pointer {                                                     \
    Element elements[count];                                                        \
  };                                                                                \
  GET_TILING_DATA_WITH_STRUCT(AscsimArray##pointer, ascsim_copy_##pointer, source); \
  const Element(*pointer)[count] = &ascsim_copy_##pointer.elements
// NOLINTEND(bugprone-macro-parentheses)
