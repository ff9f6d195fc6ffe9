add_subdirectory(math)
add_subdirectory(lower)
add_subdirectory(vectorise)

find_library(BOOST_CONTEXT_LIBRARY NAMES libboost_context.a boost_context REQUIRED)
find_path(BOOST_CONTEXT_INCLUDE boost/context/detail/fcontext.hpp REQUIRED)

gridlens_library(cpu SOURCES *.cpp check/*.cpp engine/*.cpp fast/*.cpp general/*.cpp
                 USES Threads::Threads gridlens_vectorise gridlens_device_math gridlens_record ${BOOST_CONTEXT_LIBRARY})
target_include_directories(gridlens_cpu SYSTEM PRIVATE ${BOOST_CONTEXT_INCLUDE})
