target_sources(shoal_objects PRIVATE
  device/opencl/buffer.c
  device/opencl/device.c
  device/opencl/driver.c
  device/opencl/launch.c
  device/opencl/log.c
  device/opencl/program.c
  device/opencl/queue.c
  device/opencl/wrap.c
)
foreach(part basics atomics maths warps)
  shoal_embed(shoal_objects shoal_opencl_${part}_prelude lang/preludes/opencl/${part}.h)
endforeach()
shoal_embed(shoal_objects shoal_opencl_wrap_prelude portable/wrap.h)
