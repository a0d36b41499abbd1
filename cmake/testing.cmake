# Functions that add tests.
find_program(SHOAL_PYTHON python3 HINTS ${PROJECT_SOURCE_DIR}/build/venv/bin
             DOC "A Python that has the packages of tests/requirements.txt")

# shoal_add_test_program(NAME SOURCES file... LIBRARIES target...)
# The cmocka program test_NAME. INSTRUMENTED tells it whether a sanitizer or an emulator is in use.
function(shoal_add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  target_include_directories(test_${name} SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIR})
  target_link_libraries(test_${name} PRIVATE ${arg_LIBRARIES} ${CMOCKA_LIBRARY})
  set(instrumented false)
  if(SHOAL_SANITIZE OR CMAKE_CROSSCOMPILING_EMULATOR)
    set(instrumented true)
  endif()
  target_compile_definitions(test_${name} PRIVATE INSTRUMENTED=${instrumented})
endfunction()

# shoal_add_test(NAME SOURCES file... LIBRARIES target...)
# Such a program as the test NAME, labelled with its folder's name. CMake runs it through
# CMAKE_CROSSCOMPILING_EMULATOR where that is set.
function(shoal_add_test name)
  shoal_add_test_program(${ARGV})
  add_test(NAME ${name} COMMAND test_${name})
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set_tests_properties(${name} PROPERTIES LABELS ${folder})
endfunction()

# shoal_skip_test(NAME REASON)
# A test that can't run in this build, which CTest then lists as skipped.
function(shoal_skip_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED ${name}: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
endfunction()

# shoal_add_pytest(NAME [VARIABLE=VALUE...])
# The pytest suite in the current folder, run with these environment variables.
function(shoal_add_pytest name)
  execute_process(COMMAND ${SHOAL_PYTHON} -c "import numpy, pytest"
                  RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
  if(CMAKE_CROSSCOMPILING)
    shoal_skip_test(${name} "it needs a native build")
  elseif(missing)
    shoal_skip_test(${name} "SHOAL_PYTHON lacks pytest or numpy; `make test` installs them")
  else()
    add_test(NAME ${name} COMMAND ${SHOAL_PYTHON} -B -m pytest ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${ARGN}")
  endif()
endfunction()

# shoal_add_device_pytest(NAME)
# Such a suite that runs the command and the examples on the devices present. Drivers are not built
# with the sanitizers, which would report their leaks as ours, so those builds see none.
function(shoal_add_device_pytest name)
  set(settings
    SHOAL_COMMAND=$<TARGET_FILE:shoal_cli>
    SHOAL_EXAMPLES=$<TARGET_FILE_DIR:example_vector_add>
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
  )
  if(SHOAL_SANITIZE)
    list(APPEND settings OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/none CUDA_VISIBLE_DEVICES=)
  endif()
  shoal_add_pytest(${name} ${settings})
endfunction()
