// The checks of an operator's arguments that the toolkit has in op_error_check.h.
#pragma once

#include "ascsim/aclnn/built_in.h"

#define ASCSIM_TEXT_OF(value) ::op::ToString(value).GetString()
#define ASCSIM_CHECK_ARGUMENT(condition, leave, ...) \
  OP_CHECK(condition, OP_LOGE(ACLNN_ERR_PARAM_INVALID, __VA_ARGS__), leave)
#define ASCSIM_CHECK_SHAPE(condition, tensor, wanted, leave)                           \
  ASCSIM_CHECK_ARGUMENT(condition, leave, "%s has the shape %s, and must %s", #tensor, \
                        ASCSIM_TEXT_OF((tensor)->GetViewShape()), wanted)

inline bool IsNullptr(const void* pointer, const char* name) {
  if (pointer == nullptr) OP_LOGE(ACLNN_ERR_PARAM_NULLPTR, "%s is null", name);
  return pointer == nullptr;
}

#define OP_CHECK_NULL(pointer, leave) OP_CHECK(!IsNullptr(pointer, #pointer), , leave)
#define OP_CHECK_COMM_INPUT(workspace_bytes, executor)            \
  OP_CHECK_NULL(workspace_bytes, return ACLNN_ERR_PARAM_NULLPTR); \
  OP_CHECK_NULL(executor, return ACLNN_ERR_PARAM_NULLPTR)

#define OP_CHECK_DTYPE_NOT_SUPPORT(tensor, types, leave)                        \
  ASCSIM_CHECK_ARGUMENT(::op::CheckType((tensor)->GetDataType(), types), leave, \
                        "%s is %s, and must be one of %s", #tensor,             \
                        ASCSIM_TEXT_OF((tensor)->GetDataType()), ASCSIM_TEXT_OF(types))
#define OP_CHECK_DTYPE_NOT_MATCH(tensor, type, leave)                                         \
  ASCSIM_CHECK_ARGUMENT((tensor)->GetDataType() == (type), leave, "%s is %s, and must be %s", \
                        #tensor, ASCSIM_TEXT_OF((tensor)->GetDataType()), ASCSIM_TEXT_OF(type))
#define OP_CHECK_DTYPE_NOT_SAME(first, second, leave) \
  OP_CHECK_DTYPE_NOT_MATCH(first, (second)->GetDataType(), leave)
#define OP_CHECK_RESULT_DTYPE_CAST_FAILED(from, to, leave)                                 \
  ASCSIM_CHECK_ARGUMENT(::op::CanCast(from, to), leave, "a result of %s cannot become %s", \
                        ASCSIM_TEXT_OF(from), ASCSIM_TEXT_OF(to))

#define OP_CHECK_BROADCAST_WITH_SHAPE(tensor, shape, leave)                              \
  ASCSIM_CHECK_SHAPE(::op::CheckBroadcastShape((tensor)->GetViewShape(), shape), tensor, \
                     "broadcast with " #shape, leave)
#define OP_CHECK_BROADCAST(first, second, leave) \
  OP_CHECK_BROADCAST_WITH_SHAPE(first, second->GetViewShape(), leave)
#define OP_CHECK_BROADCAST_AND_INFER_SHAPE(first, second, both, leave)                           \
  ASCSIM_CHECK_SHAPE(                                                                            \
      ::op::BroadcastInferShape((first)->GetViewShape(), (second)->GetViewShape(), both), first, \
      "broadcast with " #second, leave)
#define OP_CHECK_SHAPE_NOT_EQUAL_WITH_EXPECTED_SIZE(tensor, shape, leave) \
  ASCSIM_CHECK_ARGUMENT((tensor)->GetViewShape() == (shape), leave,       \
                        "%s has the shape %s, and must have %s", #tensor, \
                        ASCSIM_TEXT_OF((tensor)->GetViewShape()), ASCSIM_TEXT_OF(shape))
#define OP_CHECK_SHAPE_NOT_EQUAL(first, second, leave) \
  OP_CHECK_SHAPE_NOT_EQUAL_WITH_EXPECTED_SIZE(first, (second)->GetViewShape(), leave)
#define OP_CHECK_SHAPE_AND_SCALAR_EQUAL(first, second, leave) \
  if ((first)->Size() != 1 || (second)->Size() != 1) OP_CHECK_SHAPE_NOT_EQUAL(first, second, leave)

#define ASCSIM_CHECK_RANK(tensor, relation, rank, leave)                                      \
  ASCSIM_CHECK_SHAPE((tensor)->GetViewShape().GetDimNum() relation static_cast<size_t>(rank), \
                     tensor, "have a rank " #relation " " #rank, leave)
#define OP_CHECK_WRONG_DIMENSION(tensor, rank, leave) ASCSIM_CHECK_RANK(tensor, ==, rank, leave)
#define OP_CHECK_MAX_DIM(tensor, rank, leave) ASCSIM_CHECK_RANK(tensor, <=, rank, leave)
#define OP_CHECK_MIN_DIM(tensor, rank, leave) ASCSIM_CHECK_RANK(tensor, >=, rank, leave)

#define OP_CHECK_TENSORLIST_SIZE_EQUAL(first, second, leave)                                      \
  ASCSIM_CHECK_ARGUMENT((first)->Size() == (second)->Size(), leave, "%s and %s differ in length", \
                        #first, #second)
#define OP_CHECK_ADD_TO_LAUNCHER_LIST_AICORE(failed, leave, ...) \
  OP_CHECK(!(failed), OP_LOGE(ACLNN_ERR_INNER_STATIC_WORKSPACE_INVALID, __VA_ARGS__), leave)
#define OP_CHECK_INFERSHAPE(failed, leave, ...) \
  OP_CHECK(!(failed), OP_LOGE(ACLNN_ERR_INNER_INFERSHAPE_ERROR, __VA_ARGS__), leave)

inline bool CheckReduceOutShape(const aclTensor* inferred, const aclTensor* out) {
  OP_CHECK_SHAPE_AND_SCALAR_EQUAL(out, inferred, return false);
  return true;
}
