# The toolkit spreads its API over many headers, most of them under several paths. Each name here
# becomes a file that includes the header of ours that covers it. A call that such a header has and
# ours lacks is then reported by its own name. A header with no alias is reported as not modelled.
set(alias_folder ${built_home}/aliases)

# ascsim_alias(OURS [UNDER folder...] NAMES name...), where the folder . is the top.
function(ascsim_alias ours)
  cmake_parse_arguments(ARG "" "" "UNDER;NAMES" ${ARGN})
  if(NOT ARG_UNDER)
    set(ARG_UNDER .)
  endif()
  foreach(folder IN LISTS ARG_UNDER)
    foreach(name IN LISTS ARG_NAMES)
      set(path ${alias_folder}/${folder}/${name}.h)
      file(CONFIGURE OUTPUT ${path} CONTENT "#include <${ours}>\n")
    endforeach()
  endforeach()
endfunction()

# A family of library calls. Each has headers for the kernel and for the host.
function(ascsim_alias_library family)
  foreach(call IN LISTS ARGN)
    ascsim_alias(kernel_operator.h UNDER adv_api/${family} lib/${family} ${family}
                 NAMES ${call} ${call}_utils kernel_operator_${call}_intf)
    ascsim_alias(tiling/tiling_api.h UNDER adv_api/${family} lib/${family} tiling/${family}
                 NAMES ${call}_tiling ${call}_tiling_intf)
  endforeach()
endfunction()

# Kernels

ascsim_alias_library(activation
  geglu gelu logsoftmax reglu sigmoid silu simple_softmax simplesoftmax softmax softmax_flash
  softmax_flashv2 softmax_grad softmaxflash softmaxflashv2 softmaxflashv3 softmaxgrad swiglu swish)
ascsim_alias_library(filter
  dropout)
ascsim_alias_library(index
  arithprogression)
ascsim_alias_library(math
  acos acosh asin asinh atan atanh axpy bitwise_and bitwise_not bitwise_or bitwise_xor ceil clamp
  cos cosh cumsum digamma erf erfc exp floor fma fmod frac hypot is_finite is_inf is_nan lgamma log
  logical_and logical_ands logical_not logical_or logical_ors logical_xor philox power rint round
  sign sin sincos sinh tan tanh trunc where xor)
ascsim_alias_library(normalization
  batchnorm deepnorm groupnorm layernorm layernorm_grad layernorm_grad_beta layernormgrad
  layernormgradbeta normalize rmsnorm welfordfinalize)
ascsim_alias_library(pad
  broadcast pad)
ascsim_alias_library(quantization
  antiquantize ascend_antiquant ascend_dequant ascend_quant dequantize quantize)
ascsim_alias_library(reduce
  mean reduce reduce_common reduce_xor_sum sum)
ascsim_alias_library(select
  selectwithbytesmask)
ascsim_alias_library(sort
  sort topk)
ascsim_alias_library(transpose
  confusion_transpose transdata transdata_common)
ascsim_alias_library(utils
  init_global_memory types)
ascsim_alias(kernel_operator.h NAMES
  adv_api/kernel_api lib/sigmoid/kernel_operator_sigmoid_intf lib/std/tuple)
ascsim_alias(ascsim/matmul/matmul.h UNDER adv_api lib NAMES
  matmul/constant_tiling matmul/matmul matmul/matmul_client matmul/matmul_config matmul/tiling)
ascsim_alias(lib/matmul_intf.h NAMES
  adv_api/matmul_intf adv_api/matmul/matmul_intf lib/matmul/matmul_intf lib/matrix/matmul/matmul)

set(basic_calls
  atomic block_sync cache common conv2d data_copy determine_compute_sync dump_tensor fixpipe gemm
  limits list_tensor mm mm_bitmode proposal scalar set_atomic swap_mem sys_var utils
  vec_bilinearinterpolation vec_binary vec_binary_scalar vec_brcb vec_cmpsel vec_createvecindex
  vec_duplicate vec_gather vec_gather_mask vec_mulcast vec_reduce vec_scatter vec_ternary_scalar
  vec_transpose vec_unary vec_vconv vec_vpadding)
list(TRANSFORM basic_calls REPLACE ".+" "kernel_operator_\\0_intf")
ascsim_alias(kernel_operator.h UNDER . basic_api NAMES ${basic_calls}
  kernel_base_types kernel_basic_intf kernel_common kernel_cube_intf kernel_operator_intf
  kernel_prof_trace_intf kernel_struct_aipp kernel_struct_binary kernel_struct_brcb
  kernel_struct_conv2d kernel_struct_data_copy kernel_struct_fixpipe kernel_struct_gather
  kernel_struct_mm kernel_struct_proposal kernel_struct_transpose kernel_struct_unary
  kernel_struct_vdeq kernel_tensor kernel_tpipe kernel_type kernel_vec_intf
  reg_compute/kernel_reg_compute_intf)
# These are internal, and the vendor's own operators include them.
ascsim_alias(kernel_operator.h NAMES
  impl/dav_c220/kernel_operator_reg_others_impl kernel_log kernel_macros kernel_utils
  micro_api/kernel_micro_intf)
ascsim_alias(kernel_operator.h UNDER std utils/std NAMES algorithm cmath tuple type_traits utility)
ascsim_alias(ascsim/op/common/kernel_platform.h UNDER op_kernel op_common/op_kernel NAMES platform_util)
ascsim_alias(ascsim/op/common/kernel_rounding.h UNDER op_kernel op_common/op_kernel NAMES math_util)

# The host side

ascsim_alias(register/op_def_registry.h UNDER exe_graph/runtime runtime NAMES
  compute_node_info continuous_vector extended_kernel_context infer_datatype_context
  infer_shape_context infer_shape_range_context kernel_context kernel_run_context range
  runtime_attrs shape storage_format storage_shape tensor tiling_context tiling_data
  tiling_parse_context)
ascsim_alias(register/op_def_registry.h NAMES
  graph/ge_error_codes register/op_def register/op_impl_registry register/op_impl_kernel_registry
  register/register_types)
ascsim_alias(platform/platform_info.h NAMES platform/platform_info_def)
ascsim_alias(tiling/platform/platform_ascendc.h NAMES
  platform/soc_spec utils/tiling/platform/platform_ascendc)
ascsim_alias(ascendc/host_api/tiling/template_argument.h UNDER tiling utils/tiling
             NAMES template_argument)
ascsim_alias(tiling/tiling_api.h NAMES adv_api/tiling_api)
ascsim_alias(tiling/tiling_api.h UNDER adv_api/matmul lib/matmul tiling/matmul
             NAMES bmm_tiling matmul_tiling matmul_tiling_base matmul_tilingdata)

ascsim_alias(ascsim/op/common/log.h NAMES
  base/err_msg log/error_code log/log op_common/log/error_code op_common/log/log)
set(op_common . op_host op_common/op_host)
ascsim_alias(ascsim/op/common/constants.h UNDER ${op_common} NAMES util/const_util)
ascsim_alias(ascsim/op/common/half.h UNDER ${op_common} NAMES util/bfloat16 util/fp16)
ascsim_alias(ascsim/op/common/platform.h UNDER ${op_common} NAMES util/platform_util)
ascsim_alias(ascsim/op/common/rounding.h UNDER ${op_common} NAMES util/math_util)
ascsim_alias(ascsim/op/common/shapes.h UNDER ${op_common} NAMES
  infershape_broadcast_util infershape_elewise_util infershape_reduce_util util/shape_util)
ascsim_alias(ascsim/op/common/tiling_helpers.h UNDER ${op_common} NAMES tiling_base_util)
ascsim_alias(ascsim/op/common/tiling_steps.h UNDER ${op_common} NAMES tiling_base_class)
ascsim_alias(ascsim/op/common/export.h UNDER ${op_common} NAMES util/opbase_export)

# An operator repository has these itself.
ascsim_alias(ascsim/op/common/repository.h UNDER op_host tiling_base NAMES
  math_tiling_templates_registry tiling_base tiling_templates_registry tiling_util)
ascsim_alias(ascsim/op/common/repository_errors.h NAMES error_util)

# A hand-written aclnn interface

ascsim_alias(ascsim/aclnn/opdev.h UNDER opdev aclnn/opdev NAMES
  aicpu/aicpu_task bfloat16 common_types data_type_utils fast_vector format_utils fp16_t
  framework_op make_op_executor op_arg_def op_def op_dfx op_executor op_log platform shape_utils
  small_vector tensor_view_utils)
ascsim_alias(aclnn/opdev/op_errno.h NAMES opdev/op_errno)
ascsim_alias(ascsim/aclnn/built_in.h UNDER aclnn_kernels NAMES
  cast contiguous reshape slice transdata transpose)
ascsim_alias(ascsim/aclnn/built_in.h UNDER level0 NAMES
  broadcast_to fill ones_like squeeze unsqueeze zero_op)
ascsim_alias(ascsim/aclnn/checks.h NAMES aclnn_kernels/common/op_error_check)
ascsim_alias(aclnnop/aclnn_util.h UNDER . op_api NAMES aclnn_util)

install(DIRECTORY ${alias_folder} DESTINATION ${installed_home} COMPONENT ascsim)
