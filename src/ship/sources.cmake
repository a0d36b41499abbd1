target_sources(shoal_objects PRIVATE
  api/emit.c
  ship/assembly.c
  ship/cpu.c
  ship/emit.c
  ship/facts.c
  ship/machines.c
  ship/stream.c
)
shoal_embed(shoal_objects shoal_image_format device/image_format.h)

# The sorts' PTX, for machines with a driver but no NVRTC. The library's own objects write it, so it
# joins them afterwards. -DSHOAL_EMBED_PTX=OFF leaves it out.
set(nvrtc_files "$ENV{SHOAL_NVRTC}")
foreach(toolkit $ENV{CUDA_HOME} $ENV{CUDA_PATH} /usr/local/cuda /usr)
  foreach(folder lib64 lib lib/${CMAKE_LIBRARY_ARCHITECTURE})
    list(APPEND nvrtc_files ${toolkit}/${folder}/libnvrtc.so)
  endforeach()
endforeach()
set(nvrtc "")
foreach(file ${nvrtc_files})
  if(NOT nvrtc AND EXISTS ${file})
    set(nvrtc ${file})
  endif()
endforeach()

set(sort_images device_sort/no_images.c)
add_executable(shoal_sort_images_writer EXCLUDE_FROM_ALL ship/sort_images.c ${sort_images}
               $<TARGET_OBJECTS:shoal_objects>)
target_include_directories(shoal_sort_images_writer PRIVATE ${PROJECT_SOURCE_DIR}/include .)
target_link_libraries(shoal_sort_images_writer PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
if(nvrtc AND NOT CMAKE_CROSSCOMPILING AND NOT SHOAL_SANITIZE
   AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize" AND (SHOAL_EMBED_PTX OR NOT DEFINED SHOAL_EMBED_PTX))
  set(sort_images ${CMAKE_CURRENT_BINARY_DIR}/shoal_sort_images.c)
  # With a cache of its own, NVRTC runs again only for kernels that have changed.
  add_custom_command(OUTPUT ${sort_images}
    COMMAND ${CMAKE_COMMAND} -E env SHOAL_NVRTC=${nvrtc} CUDA_VISIBLE_DEVICES=
            SHOAL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/ptx-cache
            $<TARGET_FILE:shoal_sort_images_writer> ${sort_images}
    DEPENDS shoal_sort_images_writer
    COMMENT "Compiling the device sorts to PTX"
    VERBATIM)
  set_property(TARGET shoal_objects PROPERTY SHOAL_HAS_PTX ON)
endif()
add_library(shoal_sort_images OBJECT ${sort_images})
target_include_directories(shoal_sort_images PRIVATE ${PROJECT_SOURCE_DIR}/include .)
# Tools that read compile_commands.json would not find the generated file before a build.
set_target_properties(shoal_sort_images PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden EXPORT_COMPILE_COMMANDS OFF)
target_sources(shoal_objects INTERFACE $<TARGET_OBJECTS:shoal_sort_images>)
