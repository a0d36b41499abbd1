shoal_add_test(generate SOURCES test_generate.c LIBRARIES shoal_workload shoal_static)
shoal_add_test(reference SOURCES test_reference.c LIBRARIES shoal_workload shoal_static)
shoal_add_pytest(bench_driver PYTHONPATH=${PROJECT_SOURCE_DIR}/bench)
