gridlens_test(costs USES gridlens_test_support gridlens_describe gridlens_format)
# The toolkit's own occupancy calculator checks ours, where it is installed.
if(GRIDLENS_CUDA_INCLUDE_DIR)
  target_include_directories(test_costs SYSTEM PRIVATE ${GRIDLENS_CUDA_INCLUDE_DIR})
endif()
