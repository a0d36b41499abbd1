# A topic is NAME.cu, its kernels, and NAME.c, its checks.
add_library(shoal_conformance STATIC sorts.c suite.c trial.c)
foreach(topic ascend atomics blocks language launches pointers queues reals ring tiles warps)
  target_sources(shoal_conformance PRIVATE ${topic}.c)
  shoal_embed(shoal_conformance ${topic}_source ${topic}.cu)
endforeach()
target_include_directories(shoal_conformance INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(shoal_conformance PUBLIC shoal_static shoal_workload m)
