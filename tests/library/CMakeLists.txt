get_target_property(isas shoal_objects SHOAL_ISAS)

include(emulated_avx512.cmake)

# A program that is run once for each instruction set, or skipped where the CPU lacks it.
function(add_test_for_each_isa name)
  shoal_add_test_program(${name} SOURCES ${name}.c LIBRARIES shoal_test_support)
  foreach(isa ${isas})
    # The portable path is the same C everywhere, and shares its threading with the others.
    if(isa STREQUAL scalar AND (CMAKE_CROSSCOMPILING OR SHOAL_SANITIZE STREQUAL thread))
      continue()
    endif()
    add_test(NAME ${name}_${isa} COMMAND test_${name})
    set_tests_properties(${name}_${isa} PROPERTIES
      LABELS library ENVIRONMENT SHOAL_ISA=${isa} SKIP_RETURN_CODE 77)
  endforeach()
endfunction()

foreach(name argsort first known_cases memory networks select sort sorted_until)
  add_test_for_each_isa(${name})
  add_test_with_emulated_avx512(${name})
endforeach()
add_test_for_each_isa(bitonic)
if(TARGET emulated_avx512)
  target_link_libraries(test_bitonic PRIVATE emulated_bitonic)
  target_compile_definitions(test_bitonic PRIVATE HAS_EMULATED_AVX512)
endif()
add_test_for_each_isa(caller_state) # emulated vectors would overflow its small stacks
target_link_options(test_memory PRIVATE LINKER:--wrap=shoal_arena_allocate)

foreach(name arguments beyond_32_bits scratch ring split)
  shoal_add_test(${name} SOURCES ${name}.c LIBRARIES shoal_test_support)
endforeach()
target_link_options(test_scratch PRIVATE LINKER:--wrap=shoal_arena_allocate,--wrap=malloc)
set_tests_properties(beyond_32_bits PROPERTIES SKIP_RETURN_CODE 77)
include(records.cmake)
include(merge.cmake)
