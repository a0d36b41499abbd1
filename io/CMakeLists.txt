add_library(shoal_io STATIC
  array.c
  cell.c
  column.c
  dtype.c
  error.c
  input.c
  literal.c
  memory.c
  names.c
  npy.c
  number.c
  output.c
  partial_file.c
  table.c
)
# Users write "io/npy.h". The folder itself stays off the path, where error.h and memory.h would
# hide the C library's headers.
target_include_directories(shoal_io INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(shoal_io PUBLIC shoal_static)
