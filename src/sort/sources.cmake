target_sources(shoal_objects PRIVATE
  api/call.c
  api/route.c
  api/scratch.c
  api/sort.c
  base/memory.c
  base/options.c
  sort/argsort.c
  sort/blocks.c
  sort/count_16.c
  sort/count_8.c
  sort/count_positions.c
  sort/engine.c
  sort/fill.c
  sort/first.c
  sort/in_place.c
  sort/job.c
  sort/narrow.c
  sort/places.c
  sort/radix.c
  sort/radix_16.c
  sort/select.c
  sort/sort.c
  sort/sorted_until.c
)
include(sort/bitonic/sources.cmake)
include(sort/records/sources.cmake)
include(sort/merge/sources.cmake)
include(sort/segments/sources.cmake)

# Builds the templates for both word sizes of one instruction set. Further arguments are its flags.
function(shoal_add_engines isa)
  set_property(TARGET shoal_objects APPEND PROPERTY SHOAL_ISAS ${isa})
  foreach(bits 32 64)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/engine_${bits}_${isa}.c)
    configure_file(sort/words/engine_instance.c.in ${source} @ONLY)
    set(steps ${CMAKE_CURRENT_BINARY_DIR}/bitonic_${bits}_${isa}.c)
    configure_file(sort/bitonic/steps_instance.c.in ${steps} @ONLY)
    set_source_files_properties(${source} ${steps} PROPERTIES COMPILE_OPTIONS "${ARGN}")
    target_sources(shoal_objects PRIVATE ${source} ${steps})
  endforeach()
endfunction()

shoal_add_engines(scalar)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  shoal_add_engines(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
  shoal_add_engines(avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mbmi -mbmi2 -mpopcnt)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  shoal_add_engines(neon)
endif()
