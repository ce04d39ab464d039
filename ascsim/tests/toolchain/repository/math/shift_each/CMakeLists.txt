add_all_modules_sources(OPTYPE shift_each ACLNNTYPE aclnn DEPENDENCIES list_utils
                        COMPUTE_UNIT ascend910b ascend950 TILING_DIR arch22 arch35)
add_kernel_sources(KERNEL_SRC arch22/each.cpp COMPUTE_UNITS ascend910b OPTIONS -DFOR_910B)
add_kernel_sources(KERNEL_SRC arch35/each.cpp COMPUTE_UNITS ascend950)
