gridlens_library(runner
  SOURCES dispatcher.cpp endings.cpp limits.cpp process_facts.cpp program_streams.cpp run.cpp runner.cpp
          trace_builder.cpp worker_process.cpp
  USES gridlens_protocol Threads::Threads)
