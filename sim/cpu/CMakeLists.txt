add_subdirectory(math)

find_library(BOOST_CONTEXT_LIBRARY NAMES libboost_context.a boost_context REQUIRED)
find_path(BOOST_CONTEXT_INCLUDE boost/context/detail/fcontext.hpp REQUIRED)

gridlens_library(cpu
  SOURCES executor.cpp launch_run.cpp mapping.cpp order_check.cpp sequence.cpp simulated_memory.cpp simulator.cpp
          simulator_code.cpp
          check/block_clocks.cpp check/handovers.cpp check/incident_log.cpp check/race_log.cpp check/shadow.cpp
          check/snapshot.cpp
          fast/block_worker.cpp fast/fast_engine.cpp fast/group_accesses.cpp fast/group_record.cpp fast/race_proof.cpp
          general/access_hooks.cpp general/block_run.cpp general/device_printf.cpp general/fiber.cpp
          general/grid_run.cpp general/hooks.cpp general/print_order.cpp general/race_check.cpp general/warp_operations.cpp
  USES Threads::Threads gridlens_vector_passes gridlens_device_math gridlens_record ${BOOST_CONTEXT_LIBRARY})
target_include_directories(gridlens_cpu SYSTEM PRIVATE ${BOOST_CONTEXT_INCLUDE})
