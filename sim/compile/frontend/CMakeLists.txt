gridlens_library(frontend USES gridlens_jit gridlens_text gridlens_trace Threads::Threads)

# Clang's own CMake package insists on every one of its tools being installed, so its libraries are named directly,
# each before those that it uses.
foreach(part CodeGen Frontend Driver Parse Serialization Sema APINotes Edit Analysis ASTMatchers AST Support Lex Basic)
  find_library(CLANG_${part}_LIBRARY libclang${part}.a HINTS ${LLVM_LIBRARY_DIRS} REQUIRED)
  target_link_libraries(gridlens_frontend PRIVATE ${CLANG_${part}_LIBRARY})
endforeach()
llvm_map_components_to_libnames(clang_needs coverage frontenddriver frontendhlsl frontendoffloading frontendopenmp lto
                                option windowsdriver)
target_link_libraries(gridlens_frontend PRIVATE ${clang_needs})

# Nearly all the time of these goes into Clang's templates, and none of the time of a run does.
set_source_files_properties(compile_unit.cpp inspect_ast.cpp PROPERTIES COMPILE_OPTIONS -O1)

include(headers.cmake)
add_dependencies(gridlens_frontend gridlens_headers)
