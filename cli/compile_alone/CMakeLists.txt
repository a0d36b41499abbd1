# shoal_add_kernels adds this folder when it is first called, from the caller's.
set(root ${CMAKE_CURRENT_SOURCE_DIR}/../..)
add_executable(shoal_compile_alone
  main.c
  ${root}/cli/arguments.c
  ${root}/cli/compile.c
  ${root}/cli/diagnostics.c
  ${root}/cli/kernel/request.c
  ${root}/cli/output_file.c
  ${root}/io/error.c
  ${root}/io/output.c
  ${root}/io/partial_file.c
)
target_include_directories(shoal_compile_alone BEFORE PRIVATE ${root})
target_compile_definitions(shoal_compile_alone PRIVATE _GNU_SOURCE)
target_link_libraries(shoal_compile_alone PRIVATE shoal_static m)
set_target_properties(shoal_compile_alone PROPERTIES C_STANDARD 11)
