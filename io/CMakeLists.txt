add_library(shoal_io STATIC
  array.c
  batch.c
  cell.c
  column.c
  date.c
  dtype.c
  error.c
  gutters.c
  header.c
  input.c
  judge.c
  large_table.c
  layout.c
  literal.c
  mapping.c
  memory.c
  names.c
  npy.c
  number.c
  numeral.c
  order.c
  output.c
  parallel.c
  partial_file.c
  row.c
  run_merge.c
  runs.c
  sample.c
  scratch.c
  separator.c
  spill.c
  table.c
  table_batch.c
  table_keys.c
  table_stream.c
  table_write.c
  text.c
  verify.c
  witnesses.c
)
# Users write "io/npy.h". The folder itself stays off the path, where error.h and memory.h would
# hide the C library's headers.
target_include_directories(shoal_io INTERFACE ${PROJECT_SOURCE_DIR})
# Packing a span's two pointers into one vector goes through memory, and stalls for every cell.
target_compile_options(shoal_io PRIVATE -fno-tree-slp-vectorize)
target_link_libraries(shoal_io PUBLIC shoal_static Threads::Threads)
