add_library(bench_ship_images STATIC)
shoal_add_kernels(bench_ship_images kernels.cu NAME plain_image TARGETS cpu)
shoal_add_kernels(bench_ship_images kernels.cu NAME sized_image TARGETS cpu BLOCKS 128 256 16,16)
# Tools that read compile_commands.json would not find the generated files before a build.
set_target_properties(bench_ship_images PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(bench_ship main.c)
target_link_libraries(bench_ship PRIVATE bench_ship_images shoal::static)
target_compile_definitions(bench_ship PRIVATE KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu")
