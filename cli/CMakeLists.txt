add_executable(shoal_cli
  arguments.c
  bench.c
  bench_device.c
  bench_measure.c
  bench_report.c
  bench_run.c
  check.c
  compile.c
  devices.c
  diagnostics.c
  json.c
  kernel/choice.c
  kernel/element.c
  kernel/job.c
  kernel/leaves.c
  kernel/margins.c
  kernel/request.c
  kernel/results.c
  kernel/supervise.c
  kernel/value.c
  main.c
  output_file.c
  profile.c
  profile_measure.c
  profile_report.c
  run.c
  selftest.c
  sort.c
  sort_array.c
  sort_budget.c
  sort_fields.c
  sort_lanes.c
  sort_large_array.c
  sort_order.c
  sort_progress.c
  sort_request.c
  sort_slabs.c
  sort_table.c
  sort_text_options.c
  status_line.c
  tune.c
  tune/kernel.c
  tune/kernel_report.c
  tune/progress.c
  tune/sorts.c
  tune/space.c
  tune/table.c
  tune/trials.c
  tune/worker.c
)
target_link_libraries(shoal_cli PRIVATE shoal_conformance shoal_io shoal_workload shoal_static)
set_target_properties(shoal_cli PROPERTIES
  OUTPUT_NAME shoal
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
)
include(config/sources.cmake)
shoal_add_manual(shoal_cli shoal $<TARGET_FILE:shoal_cli> bash zsh fish)
