set(SHOAL_FUZZ "" CACHE STRING "libFuzzer's options; if there are any, the fuzzers are built")
set(SHOAL_FUZZ_CORPUS corpus CACHE STRING "The folder for the inputs that the fuzzers find")
add_custom_target(fuzzers)

# shoal_add_fuzzer(NAME LIBRARY)
# The libFuzzer target in NAME.c, with samples in seeds/NAME and tokens in NAME.dict if there are
# such. Only LIBRARY is instrumented. Other builds just compile the source, for the linters.
function(shoal_add_fuzzer name library)
  if(NOT SHOAL_FUZZ)
    add_library(fuzz_${name} OBJECT ${name}.c)
    target_link_libraries(fuzz_${name} PRIVATE ${library})
    return()
  endif()
  add_executable(fuzz_${name} ${name}.c)
  foreach(target fuzz_${name} ${library})
    target_compile_options(${target} PRIVATE
      -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  endforeach()
  target_link_libraries(fuzz_${name} PRIVATE ${library} -fsanitize=fuzzer,address,undefined)
  add_dependencies(fuzzers fuzz_${name})

  set(arguments ${CMAKE_CURRENT_BINARY_DIR}/${SHOAL_FUZZ_CORPUS}/${name})
  file(MAKE_DIRECTORY ${arguments})
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
    list(APPEND arguments ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
  endif()
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${name}.dict)
    list(APPEND arguments -dict=${CMAKE_CURRENT_SOURCE_DIR}/${name}.dict)
  endif()
  add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${arguments} ${SHOAL_FUZZ} -max_len=1024
                                     -timeout=20 -verbosity=0 -artifact_prefix=${name}-)
  set_tests_properties(fuzz_${name} PROPERTIES LABELS fuzz)
endfunction()

shoal_add_fuzzer(npy shoal_io)
shoal_add_fuzzer(number shoal_io)
shoal_add_fuzzer(table shoal_io)

if(SHOAL_FUZZ)
  add_library(shoal_front_end STATIC ${PROJECT_SOURCE_DIR}/src/base/status.c)
  shoal_add_front_end(shoal_front_end)
  target_include_directories(shoal_front_end PUBLIC
    $<TARGET_PROPERTY:shoal_objects,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(shoal_front_end PUBLIC Threads::Threads)
  # Each input is read after the whole prelude, so a counted run does a tenth as many.
  list(TRANSFORM SHOAL_FUZZ REPLACE "^(-runs=[0-9]+)0$" "\\1")
  shoal_add_fuzzer(kernel shoal_front_end)
else()
  shoal_add_fuzzer(kernel shoal_objects)
endif()
