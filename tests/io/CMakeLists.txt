shoal_add_test(io_input SOURCES test_input.c LIBRARIES shoal_io)
shoal_add_test(io_npy SOURCES test_npy.c LIBRARIES shoal_io)
shoal_add_test(io_number SOURCES test_number.c LIBRARIES shoal_io)
shoal_add_test(io_row SOURCES test_row.c LIBRARIES shoal_io)
