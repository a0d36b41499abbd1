target_sources(shoal_objects PRIVATE
  api/buffer_sort.c
  device_sort/bitonic.c
  device_sort/choice.c
  device_sort/host.c
  device_sort/parameters.c
  device_sort/programs.c
  device_sort/radix.c
  device_sort/recipes.c
  device_sort/run.c
)
shoal_embed(shoal_objects shoal_order_kernels portable/order.h)
foreach(name bitonic moves onesweep radix radix_portable radix_serial radix_tiles words)
  shoal_embed(shoal_objects shoal_${name}_kernels device_sort/kernels/${name}.cu)
endforeach()
