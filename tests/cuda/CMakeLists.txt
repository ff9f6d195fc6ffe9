gridlens_test(gpu SOURCES gpu_test.cpp USES gridlens_format gridlens_test_support SUITES gpu)
gridlens_test(differential SOURCES differential_test.cpp kernel_generator.cpp USES gridlens_test_support fmt::fmt SUITES gpu)

# What can be tested of the GPU device with no GPU.
if(GRIDLENS_CUDA AND GRIDLENS_CUDA_INCLUDE_DIR)
  add_library(fake_driver MODULE fake_driver.cpp fake_driver_rest.cpp)
  target_include_directories(fake_driver SYSTEM PRIVATE ${GRIDLENS_CUDA_INCLUDE_DIR})
  target_include_directories(fake_driver PRIVATE ${PROJECT_SOURCE_DIR})
  set_target_properties(fake_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 UNITY_BUILD OFF)

  gridlens_test(driver SOURCES driver_test.cpp USES gridlens_test_support SUITES ptxas)
  add_dependencies(test_driver fake_driver)
  target_compile_definitions(test_driver PRIVATE FAKE_DRIVER_FOLDER="$<TARGET_FILE_DIR:fake_driver>")
  set_tests_properties(driver.ptxas PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: ")
endif()
