target_sources(shoal_objects PRIVATE
  api/cuda.c
  device/cuda/buffer.c
  device/cuda/compile.c
  device/cuda/device.c
  device/cuda/driver.c
  device/cuda/nvrtc.c
  device/cuda/program.c
  device/cuda/queue.c
)
shoal_embed(shoal_objects shoal_cuda_prelude lang/preludes/cuda.h)
shoal_embed(shoal_objects shoal_cuda_wrap_header portable/wrap.h)
