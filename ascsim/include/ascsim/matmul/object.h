// A Matmul object without its types.
#pragma once

#include <cstdint>

#include "ascsim/matmul/config.h"

namespace ascsim::matmul {

struct MatrixType {
  CubeElement element;
  AscendC::TPosition position;
  CubeFormat format;
  CubeFormat scale_format;
  bool may_transpose;
  LayoutMode layout;
  bool is_shared;  // By the two vector cores of a block.
};

template <class Type>
constexpr MatrixType MatrixTypeOf() {
  return {CubeElementOf<typename Type::T>(),
          Type::pos,
          Type::format,
          Type::scaleFormat,
          Type::isTrans,
          Type::layout,
          Type::ibShare};
}

enum class Policy : uint8_t { kWhole, kUpperTriangle, kLowerTriangle, kSplitRows, kSplitColumns };

using CopyIn = void (*)(const AscendC::LocalTensor<int8_t>& l1, const __gm__ void* matrix, int row,
                        int column, int rows, int columns, uint64_t info, uint64_t data);
using CopyOut = void (*)(const __gm__ void* matrix, const AscendC::LocalTensor<int8_t>& l0c,
                         const void* params, uint64_t info, uint64_t data);

struct Description {
  MatrixType a, b, c, bias;
  MatmulApiStaticTiling fixed;
  Policy policy;
  CopyOut copy_out;
  CopyIn copy_a, copy_b;
  bool is_client;  // A vector core uses it, and the cube core does the work.
};

// A tensor of either kind.
struct Place {
  Place() = default;
  template <class T>
  Place(const AscendC::GlobalTensor<T>& tensor) : global(tensor.view()), is_set(true) {}
  template <class T>
  Place(const AscendC::LocalTensor<T>& tensor)
      : local(tensor.view()), is_set(true), is_local(true) {}

  GlobalView global;
  LocalView local;
  bool is_set = false;
  bool is_local = false;
};

enum class Input : uint8_t { kA, kB, kBias, kScales, kMicroscalesA, kMicroscalesB, kSparseIndices };
enum class Word : uint8_t { kScale, kInfo, kData, kHf32, kHf32TiesGoToZero };

struct Output {
  Place place;
  uint8_t atomic = 0;  // 1 adds, 2 keeps the larger, and 3 the smaller.
  bool is_sequential = false;
};

enum class Reply : uint8_t { kAwaited, kLater, kNone };

struct Batch {
  uint32_t loops, a, b;  // How many matrices of each operand a loop takes.
  uint32_t stride_a, stride_b;
  bool accumulates;
};

struct State;

class Object {
 public:
  explicit Object(const Description& description) : description_(&description) {}

  // With no tiling, the description's is all there is.
  void Init(Call call, const TCubeTiling* tiling);
  void SetWhole(Call call, int m, int n, int ka, int kb, int c_columns);
  // A size of -1 stays as it is.
  void SetPart(Call call, int m, int n, int k);
  void Set(Call call, Input input, const Place& place, bool is_transposed = false);
  void Set(Call call, Word word, uint64_t value);
  void SetWorkspace(Call call, const GlobalView& workspace);

  // `results` is the kernel's own tensor in L0C, if it has one.
  bool Iterate(Call call, bool is_synchronous, bool accumulates,
               const LocalView* results = nullptr);
  void GetResult(Call call, const Output& output, bool is_synchronous);
  // Of an asynchronous Iterate or IterateNBatch: where the next one lies in the workspace.
  GlobalView NextResult(Call call);
  void IterateAll(Call call, const Output& output, Reply reply, bool is_only_for_pairing = false);
  // With no place, the results go to the workspace.
  void IterateBatch(Call call, Output output, const Batch& batch, Reply reply);
  void AwaitReply(Call call);
  void End(Call call);

 private:
  // Null on the kind of core that the object does nothing on.
  State* StateFor(Call call);

  const Description* description_;
  State* state_ = nullptr;
};

// Lives from REGIST_MATMUL_OBJ to the end of the kernel.
class Registration {
 public:
  Registration(bool is_cube_only, SourceLine where = Here());
  // It issues instructions, and so may end the launch as any other call can.
  ~Registration() noexcept(false);
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;

  // Takes objects, each followed by its tiling unless that is static. False if the core has done
  // its part, and returns from the kernel.
  template <class... Rest>
  bool Admit(Rest&&... rest) {
    if constexpr (sizeof...(rest) > 0) Init(rest...);
    return GoesOn();
  }

 private:
  template <class Matmul>
  void Init(Matmul& object) {
    object.Init(nullptr, nullptr, where_);
  }
  template <class Matmul, class Next, class... Rest>
  void Init(Matmul& object, Next& next, Rest&... rest) {
    if constexpr (std::is_convertible_v<Next&, const void*>) {
      const void* tiling = next;  // Some kernels pass it with no type.
      object.Init(static_cast<const TCubeTiling*>(tiling), nullptr, where_);
      if constexpr (sizeof...(rest) > 0) Init(rest...);
    } else {
      Init(object);
      Init(next, rest...);
    }
  }
  bool GoesOn();

  bool is_cube_only_;
  SourceLine where_;
};

}  // namespace ascsim::matmul
