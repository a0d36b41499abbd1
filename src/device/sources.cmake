target_sources(shoal_objects PRIVATE
  api/buffer.c
  api/device.c
  api/kernel.c
  device/arguments.c
  device/handles.c
  device/launch_size.c
  device/library.c
  device/program.c
  device/registry.c
  device/selector.c
  device/wrap.c
  store/cache.c
  store/folder.c
  store/hash.c
  store/trim.c
  store/work_folder.c
)
foreach(backend cpu opencl cuda)
  include(device/${backend}/sources.cmake OPTIONAL RESULT_VARIABLE found)
  if(NOT found)
    set_property(SOURCE device/absent.c APPEND PROPERTY COMPILE_DEFINITIONS LACKS_${backend})
  endif()
endforeach()
file(READ lang/sources.cmake front_end)
if(NOT front_end MATCHES "target_sources")
  set_property(SOURCE device/absent.c APPEND PROPERTY COMPILE_DEFINITIONS LACKS_lang)
endif()
target_sources(shoal_objects PRIVATE device/absent.c)
