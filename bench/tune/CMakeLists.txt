# It reaches the sorts' parameters, which are not public.
add_executable(bench_tune EXCLUDE_FROM_ALL kernels.c main.c sorts.c sweep.c)
shoal_embed(bench_tune kernels_source ../kernels/kernels.cu)
target_include_directories(bench_tune PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(bench_tune PRIVATE shoal_static)
set_target_properties(bench_tune PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
