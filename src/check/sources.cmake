set(run_sources
  check/run/accesses.c
  check/run/atomics.c
  check/run/clocks.c
  check/run/hooks.c
  check/run/log.c
  check/run/mailboxes.c
  check/run/meetings.c
  check/run/order.c
  check/run/parking.c
  check/run/run.c
  check/run/scheduler.c
  check/run/shadows.c
  check/run/signals.c
  check/run/tiles.c
)
target_sources(shoal_objects PRIVATE
  ${run_sources}
  api/check.c
  check/check.c
  check/elf.c
  check/findings.c
  check/inlined.c
  check/lines.c
  check/process.c
  check/program.c
  check/text.c
  check/watch.c
  check/wording.c
)
# These switch stacks, which neither sanitizer can follow, and run only in a child of one thread.
set_source_files_properties(${run_sources} PROPERTIES
  COMPILE_OPTIONS -fno-sanitize=address,thread)
# qemu keeps a record of every page that is reserved, and would take minutes over the usual slots.
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set_source_files_properties(check/process.c PROPERTIES COMPILE_DEFINITIONS WIDEST_SLOT_SHIFT=24)
endif()
foreach(part entry last threads)
  shoal_embed(shoal_objects shoal_check_prelude_${part} check/preludes/${part}.h)
endforeach()
