foreach(name columns pairs records sort_with)
  shoal_add_test(${name} SOURCES ${name}.c random_table.c refusals.c LIBRARIES shoal_test_support)
  target_link_options(test_${name} PRIVATE LINKER:--wrap=shoal_arena_allocate)
endforeach()
