// Calls on pointers: the C API, the 910B's intrinsics, and arrays on the chip.
#pragma once

#include "c_api/asc_simd.h"
#include "table.h"

// The statements have py, pa and pb, which point to the arrays, and a full mask.
#define POINTER_ROW_WITH(setup, Listed, statements, ...)                                    \
  ROW_WITH(setup, Listed,                                                                   \
           (UNUSED __ubuf__ T* py = Pointer<T>(kY); UNUSED __ubuf__ U* pa = Pointer<U>(kA); \
            UNUSED __ubuf__ U* pb = Pointer<U>(kB); UNWRAP statements),                     \
           __VA_ARGS__)
#define POINTER_ROW(...) POINTER_ROW_WITH(Setup(), __VA_ARGS__)

#if CHIP == 950
__simd_vf__ inline void AddInRegisters(__ubuf__ float* y, __ubuf__ float* a, __ubuf__ float* b,
                                       uint32_t count) {
  vector_float left, right;
  asc_load(left, a);
  asc_loadalign(right, b);
  asc_add(left, left, right, asc_update_mask_b32(count));
  asc_store(y, left);
}
#endif

// y = a b + the first row of b, for a of 16 x 32 and b of 32 x 16.
template <class T>
__aicore__ inline void MultiplyOnPointers(__gm__ float* y, __gm__ T* a, __gm__ T* b) {
  __cbuf__ T a1[512], b1[512], bias[32];
  __ca__ T left[512];
  __cb__ T right[512];
  __cc__ float sums[256];
#if CHIP == 950
  asc_set_gm2l1_nz_para(16ULL << 32 | 1 << 16 | 1);
  asc_copy_gm2l1_nd2nz(a1, a, 64, 0, 16, 32, 0, false);
  asc_set_gm2l1_nz_para(32ULL << 32 | 1 << 16 | 1);
  asc_copy_gm2l1_nd2nz(b1, b, 32, 0, 32, 16, 0, false);
  asc_copy_gm2l1(bias, b, 1, 2, 0, 0, 0);
  asc_sync();
  asc_copy_l12l0a(left, a1, 0, 0, 1, 2, 1, 1);
  asc_copy_l12l0b_transpose(right, b1, 0, 0, 2, 1, 2, 1);
#else
  asc_copy_gm2l1_nd2nz(a1, a, 1, 16, 32, 0, 32, 16, 1, 0);
  asc_copy_gm2l1(b1, b, 1024);
  asc_copy_gm2l1(bias, b, 1, 2, 0, 0);
  asc_sync();
  asc_copy_l12l0a(left, a1, 0, 2, 1, 0);
  asc_copy_l12l0b_trans(right, b1, 0, 2, 1, 0, false, 0);
#endif
  asc_copy_l12bt(0, bias, 1, 1, BY_CHIP(1, 2), 0, 0);
  asc_sync();
  asc_mmad(sums, left, right, 16, 32, 16, 0, false, true, false);
  asc_sync();
  asc_set_l0c2gm_nz2nd(1, 0, 0);
#if CHIP == 950
  asc_copy_l0c2gm(y, sums, 16, 16, 16, 16, 0, 0, 0, NoQuant, 0, false, true, 0, 0, false, 0, false,
                  false, false, false);
#else
  asc_copy_l0c2gm(y, sums, 16, 16, 16, 16, 0, NoQuant, 0, false, true);
#endif
}

inline Real ProductWithBias(const At& at) {
  Real sum = at.b[at.i % 16];
  for (int k = 0; k < 32 && at.i < 256; ++k)
    sum += at.a[at.i / 16 * 32 + k] * at.b[k * 16 + at.i % 16];
  return sum;
}

// Hands out its memory from the top down.
class FallingPool {
 public:
  __aicore__ inline FallingPool() { Init(); }
  template <class Buffer>
  __aicore__ inline void Give(Buffer& buffer, uint8_t count) {
    const TBufHandle handle = GetBufHandle(GetCurBufSize());
    SetCurBufSize(GetCurBufSize() + count);
    buffer.InitStartBufHandle(handle, count, 256);
    for (uint32_t i = 0; i < count; ++i)
      buffer.InitBufHandle(this, i, handle, GetCurAddr() + 256 * (4 - GetCurBufSize() + i), 256);
  }
  EXTERN_IMPL_BUFPOOL(FallingPool, TPosition::VECCALC, 4);
};

constexpr TQueConfig kQueueConfig{false, false, false, 256, 1};

// clang-format off
// Two arrays on one line, in a loop, each keep one place.
GLOBAL_ROW(Float, (asc_init();
                   for (int pass = 0; pass < 2; ++pass) {
                     __ubuf__ float left[64]; __ubuf__ float right[64];
                     asc_copy_gm2ub(left, a.GetPhyAddr(pass * 64), 256); asc_copy_gm2ub_align(right, b.GetPhyAddr(pass * 64), 256);
                     asc_sync_notify(PIPE_MTE2, PIPE_V, EVENT_ID0); asc_sync_wait(PIPE_MTE2, PIPE_V, EVENT_ID0);
                     BY_CHIP(asc_add, AddInRegisters)(left, left, right, 64); asc_sync();
                     asc_copy_ub2gm_sync(y.GetPhyAddr(pass * 64), left, 256);
                   }),
           BELOW(128, a[i] + b[i]));
GLOBAL_ROW_WITH(Setup().Finds("out-of-bounds"), Float,
                (__ubuf__ float few[8]; __ubuf__ float next[8]; asc_copy_gm2ub_sync(few, a.GetPhyAddr(), 64); asc_copy_ub2gm_sync(y.GetPhyAddr(), next, 32)), Anything());
// Two runs of three elements, from every eighth to every fourth.
GLOBAL_ROW(Float, (__ubuf__ float runs[16];
                   BY_CHIP(asc_copy_gm2ub_align(runs, a.GetPhyAddr(), 2, 12, 0, 0, 20, 0), asc_copy_gm2ub_align(runs, a.GetPhyAddr(), 2, 12, 0, 0, false, 0, 32, 32)); asc_sync();
                   BY_CHIP(asc_copy_ub2gm_align(y.GetPhyAddr(), runs, 2, 12, 0, 0, 0, 4), asc_copy_ub2gm_align(y.GetPhyAddr(), runs, 2, 12, 0, 16, 32))),
           WHERE(i < 8 && i % 4 < 3, a[i / 4 * 8 + i % 4]));
KERNEL_ROW(__cube__, Setup(), OF(To<float, half>), (MultiplyOnPointers(y.GetPhyAddr(), a.GetPhyAddr(), b.GetPhyAddr())), BELOW(256, ProductWithBias(at)));

// The vendor's internal calls.
GLOBAL_ROW(Float, (OOMCheckAddrRange(a.GetPhyAddr(), 64); __ubuf__ T* x = Pointer<T>(kA);
                   DataCopyGM2UBImpl(x, a.GetPhyAddr(), DataCopyParams(1, 1, 0, 0)); DuplicateImpl(x + 16, 7, 8);
                   DataCopyPadGm2UBImpl(x + 8, b.GetPhyAddr(), DataCopyExtParams(1, 32, 0, 0, 0), DataCopyPadExtParams<T>()); PipeBarrier<PIPE_ALL>();
                   DataCopyUB2GMImpl(y.GetPhyAddr(), x, DataCopyParams(1, 2, 0, 0)); DataCopyPadUB2GMImpl(y.GetPhyAddr(16), x + 16, DataCopyExtParams(1, 12, 0, 0, 0))),
           BELOW(19, i < 8 ? a[i] : i < 16 ? b[i - 8] : 7));
POINTER_ROW(Half, (__ubuf__ T* to[16]; __ubuf__ T* from[16]; for (int row = 0; row < 16; ++row) { to[row] = py + 16 * row; from[row] = pa + 16 * row; }
                   TransDataTo5HDImpl(to, from, TransDataTo5HDParams())),
            BELOW(256, a[i % 16 * 16 + i / 16]));
POINTER_ROW(Half, (uint64_t to[16], from[16]; for (int row = 0; row < 16; ++row) { to[row] = uint64_t(py + 16 * row); from[row] = uint64_t(pa + 16 * row); }
                   TransDataTo5HDImpl<T>(to, from, TransDataTo5HDParams())),
            BELOW(256, a[i % 16 * 16 + i / 16]));
POINTER_ROW(Float, (DuplicateImpl(py, 7, 5, 2, 1, 2)), WHERE(i < 32 && i % 16 < 5, 7));
GLOBAL_ROW(Float, (TPipe pipe; TQueBind<TPosition::VECIN, TPosition::VECOUT, 1, &kQueueConfig> queue; pipe.InitBuffer(queue, 1, 256);
                   auto x = queue.AllocTensor<T>(); DataCopy(x, a, 64); queue.EnQue(x); x = queue.DeQue<T>(); DataCopy(y, x, 64); queue.FreeTensor(x)),
           BELOW(64, a[i]));
GLOBAL_ROW(Ints, (TPipe pipe; TBuf<> first, last; TQue<TPosition::VECIN, 2> queue; FallingPool pool; pipe.InitBuffer(first, 64); pipe.InitBufPool(pool, 1024);
                  pool.Give(last, 1); pool.Give(queue, 2); const uint64_t base = first.Get<T>().GetPhyAddr();
                  auto x = queue.AllocTensor<T>(); auto z = queue.AllocTensor<T>(); queue.EnQue(x); queue.DeQue();
                  Note(y, last.Get<T>().GetPhyAddr() - base, x.GetPhyAddr() - base, z.GetPhyAddr() - base); queue.FreeTensor(x); queue.FreeTensor(z); pool.Reset()),
           at.Starts({64 + 768, 64 + 256, 64 + 512}));

#if CHIP == 910
POINTER_ROW(Floats, (asc_abs(py, pa, 70)), BELOW(70, fabsl(a[i])));
POINTER_ROW(Float, (asc_sub(py, pa, pb, 2, 1, 1, 1, 8, 16, 0)), BELOW(128, a[i / 64 * 128 + i % 64] - b[i % 64]));
POINTER_ROW(Float, (asc_sub_scalar_sync(py, pa, 3, 9)), BELOW(9, a[i] - 3));
POINTER_ROW(Float, (asc_fma(py, pa, pb, 9)), BELOW(9, a[i] * b[i] + d[i]));
POINTER_ROW(Float, (asc_mul_add(py, pa, pb, 9)), BELOW(9, a[i] * d[i] + b[i]));
POINTER_ROW_WITH(Setup().A({-1.5, -0.5, 0.5, 2.5}), OF(To<int32_t, float>), (asc_float2int32_rna(py, pa, 4); vconv_f322s32f(py + 64, pa, 1, 1, 1, 8, 8)),
                 WHERE(i < 4 || i / 64 == 1, i < 4 ? roundl(a[i]) : floorl(a[i])));
POINTER_ROW(Float, (asc_repeat_reduce_sum(py, pa, 128)), at.Starts({Sum(a, 64), Sum(a + 64, 64)}));
POINTER_ROW(Float, (asc_duplicate(py, 5, 3); asc_duplicate(py + 64, 6, 1, 1, 8)), WHERE(i < 3 || i / 64 == 1, i < 3 ? 5 : 6));
POINTER_ROW(Float, (asc_lt(pa, pb, 1, 1, 1, 1, 8, 8, 8); asc_sync_pipe(PIPE_V); asc_select(py, pa, pb, 64)), BELOW(64, fminl(a[i], b[i])));
POINTER_ROW(Float, (set_vector_mask(0, 0xFF); vmuls(py, pa, 3, 2, 1, 1, 1, 8)), BELOW(16, 3 * a[i / 8 * 64 + i % 8]));
POINTER_ROW(OF(To<uint8_t, float>), (vcmpvs_gt(py, pa, 0, 1, 1, 1, 8, 8)), at.Bits(64, [a = a](int bit) { return a[bit] > 0; }));
POINTER_ROW(Float, (vcmax(py, pa, 1, 1, 1, 8, Order_t::VALUE_INDEX)), at.Starts({a[ArgMax(a, 64)], at.FromBits(ArgMax(a, 64))}));
POINTER_ROW(Float, (Muls(scratch.template ReinterpretCast<int32_t>(), Local<int32_t>(kIndices), 4, 64); PipeBarrier<PIPE_V>();
                    vgather(py, Pointer<uint32_t>(kScratch), static_cast<uint32_t>(a.GetPhyAddr()), 8, 1)), BELOW(64, a[Index(i)]));
POINTER_ROW(Ints, (set_mask_count(); set_vector_mask(0, 10); vreducev2(py + 8, pa, pa, 1, 1, 2, 8, 0); set_mask_norm(); ResetMask(); Note(y, get_rsvd_cnt(), GetRsvdCnt(), AscendCUtils::GetRsvdCnt())),
            WHERE(i < 3 || (i >= 8 && i < 13), i < 3 ? 5 : a[i < 8 ? 0 : 2 * i - 15]));
ROW(Float, (ReduceSum(scratch, a, scratch, 10); const int64_t bits = GetAccVal(); y.template ReinterpretCast<int32_t>().SetValue(0, bits)), at.Starts({Sum(a, 10)}));
#else
REGISTER_ROW(Floats, (asc_sub(y, a, b, all); asc_mul_scalar(y, y, 2, all); asc_relu(y, y, all)), fmaxl(2 * (a[i] - b[i]), 0));
REGISTER_ROW(Float, (vector_bool less; asc_lt(less, a, b, asc_create_mask_b32(PAT_ALL)); asc_select(y, a, b, less)), fminl(a[i], b[i]));
REGISTER_ROW(Float, (asc_loadalign(a, pa, 64); asc_reduce_sum(y, a, asc_create_mask_b32(PAT_VL8))), i == 0 ? Sum(a + 64, 8) : 0);
FUNCTION_ROW(Float, (asc_arange(y, 3); asc_storealign(py, y, all); asc_mem_bar(VST_VLD); asc_loadalign(a, py); asc_storealign(py, a, 64, all)), BELOW(128, 3 + i % 64));
#endif
// clang-format on
