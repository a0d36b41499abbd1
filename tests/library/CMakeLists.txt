get_target_property(isas shoal_objects SHOAL_ISAS)

# A program that is run once for each instruction set, or skipped where the CPU lacks it.
function(add_test_for_each_isa name)
  shoal_add_test_program(${name} SOURCES ${name}.c LIBRARIES shoal_test_support)
  foreach(isa ${isas})
    add_test(NAME ${name}_${isa} COMMAND test_${name})
    set_tests_properties(${name}_${isa} PROPERTIES
      LABELS library ENVIRONMENT SHOAL_ISA=${isa} SKIP_RETURN_CODE 77)
  endforeach()
endfunction()

foreach(name argsort caller_state known_cases memory sort sorted_until)
  add_test_for_each_isa(${name})
endforeach()
target_link_options(test_memory PRIVATE LINKER:--wrap=shoal_arena_allocate)

foreach(name arguments beyond_32_bits ring split)
  shoal_add_test(${name} SOURCES ${name}.c LIBRARIES shoal_test_support)
endforeach()
set_tests_properties(beyond_32_bits PROPERTIES SKIP_RETURN_CODE 77)
include(records.cmake OPTIONAL)
include(merge.cmake OPTIONAL)
