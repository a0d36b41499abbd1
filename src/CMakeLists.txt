# Compiled once, for both libraries and for the tests of internal functions.
add_library(shoal_objects OBJECT
  api/portable.c
  base/cgroup.c
  base/default_threads.c
  base/memory_limit.c
  base/environment.c
  base/isa.c
  base/status.c
  base/text_stream.c
  base/types.c
  base/version.c
  base/versioned.c
  pool/crew.c
  pool/event.c
  pool/pool.c
)
target_include_directories(shoal_objects PUBLIC
  ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(shoal_objects PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(shoal_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
include(lang/sources.cmake)
include(sort/sources.cmake)
include(device/sources.cmake)
include(device_sort/sources.cmake)
include(tune/sources.cmake)
include(trace/sources.cmake)
include(check/sources.cmake)
include(ship/sources.cmake)
set(objects $<TARGET_OBJECTS:shoal_objects> $<TARGET_OBJECTS:shoal_sort_images>)

add_library(shoal_static STATIC ${objects})
add_library(shoal::static ALIAS shoal_static)
set_target_properties(shoal_static PROPERTIES OUTPUT_NAME shoal EXPORT_NAME static)
target_link_libraries(shoal_static PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

add_library(shoal_shared SHARED ${objects})
set_target_properties(shoal_shared PROPERTIES
  OUTPUT_NAME shoal EXPORT_NAME shoal VERSION ${SHOAL_VERSION} SOVERSION ${SHOAL_VERSION_MAJOR})
target_link_libraries(shoal_shared PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
shoal_use_version_script(shoal_shared libshoal.map)

foreach(library shoal_static shoal_shared)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()
