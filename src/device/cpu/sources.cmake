target_sources(shoal_objects PRIVATE
  device/cpu/blocks.c
  device/cpu/buffer.c
  device/cpu/compiler.c
  device/cpu/device.c
  device/cpu/loader.c
  device/cpu/mark.c
  device/cpu/module.c
  device/cpu/processor.c
  device/cpu/program.c
  device/cpu/queue.c
  device/cpu/source.c
  device/cpu/stacks.c
)
foreach(part abi atomics basics entry fibers maths meetings switch)
  shoal_embed(shoal_objects shoal_cpu_prelude_${part} lang/preludes/cpu/${part}.h)
endforeach()
shoal_embed(shoal_objects shoal_lanes_prelude lang/preludes/lanes.h)
shoal_embed(shoal_objects shoal_cpu_prelude_wrap portable/wrap.h)
