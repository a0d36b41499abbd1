foreach(name preprocessing signatures refusals any_bytes)
  shoal_add_test(lang_${name} SOURCES ${name}.c LIBRARIES shoal_test_support)
endforeach()
shoal_add_test_program(lang_idioms SOURCES idioms.c LIBRARIES shoal_test_support)
foreach(name any_bytes idioms)
  target_compile_definitions(test_lang_${name} PRIVATE
    IDIOMS_PATH="${CMAKE_CURRENT_SOURCE_DIR}/idioms.cu")
endforeach()

if(CMAKE_CROSSCOMPILING)
  shoal_skip_test(lang_idioms "it needs a native build")
  return()
endif()
add_test(NAME lang_idioms_as_cxx COMMAND test_lang_idioms cpu)
add_test(NAME lang_idioms_as_c COMMAND test_lang_idioms cpu)
set_tests_properties(lang_idioms_as_c PROPERTIES ENVIRONMENT SHOAL_COMPILER=${CMAKE_C_COMPILER})
set_tests_properties(lang_idioms_as_cxx lang_idioms_as_c PROPERTIES
  LABELS lang SKIP_REGULAR_EXPRESSION SKIPPED:)
