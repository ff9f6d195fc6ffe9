# cmake -DPIN=cccl.txt -DDESTINATION=FOLDER -P fetch_cccl.cmake puts CCCL's headers and their licence in FOLDER.
# It holds only headers, so the wheel for one processor serves all.
set(scratch ${CMAKE_CURRENT_BINARY_DIR}/cccl-download)
file(REMOVE_RECURSE ${scratch})
execute_process(COMMAND python3 -m pip download --quiet --disable-pip-version-check --no-deps --retries 1 --timeout 15
                        --only-binary :all: --platform manylinux2014_x86_64 --require-hashes --requirement ${PIN}
                        --dest ${scratch}
                RESULT_VARIABLE failure ERROR_VARIABLE reason)
if(failure)
  string(REGEX MATCH "[^\n]*\n*$" reason "${reason}")
  string(STRIP "${reason}" reason)
  message(NOTICE "gridlens: pip could not fetch CCCL (${reason}). Everything but Thrust, CUB and libcu++ will work, "
                 "and the next build tries again.")
  return()
endif()

file(GLOB wheel ${scratch}/*.whl)
file(ARCHIVE_EXTRACT INPUT ${wheel} DESTINATION ${scratch})
file(GLOB licence ${scratch}/*.dist-info/licenses/License.txt)
file(REMOVE_RECURSE ${DESTINATION})
file(COPY ${scratch}/nvidia/cu13/include/cccl/ ${scratch}/nvidia/cu13/include/nv DESTINATION ${DESTINATION})
file(COPY_FILE ${licence} ${DESTINATION}/License.txt) # Last, since it shows that the rest is there.
file(REMOVE_RECURSE ${scratch})
