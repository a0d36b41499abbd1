shoal_add_test(pool_loops SOURCES loops.c harness.c LIBRARIES shoal_objects)
shoal_add_test(pool_guest SOURCES guest.c harness.c LIBRARIES shoal_objects)
target_link_options(test_pool_guest PRIVATE LINKER:--wrap=pthread_create)
shoal_add_test(pool_lifetime SOURCES lifetime.c harness.c LIBRARIES shoal_objects)
shoal_add_test(cgroup SOURCES cgroup.c LIBRARIES shoal_objects)
shoal_add_test(process_facts SOURCES process_facts.c harness.c LIBRARIES shoal_objects)
target_link_options(test_process_facts PRIVATE
  LINKER:--wrap=sched_getaffinity LINKER:--wrap=shoal_cgroup_quota)
