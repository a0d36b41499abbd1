# The options that ../CMakeLists.txt gives LeakSanitizer. Other builds just compile these, for the
# linters.
add_library(thread_local_module MODULE thread_local_module.c)
add_executable(test_leak_scan leak_scan.c)
target_link_libraries(test_leak_scan PRIVATE ${CMAKE_DL_LIBS})

if(SHOAL_SANITIZE MATCHES address)
  add_test(NAME leak_scan COMMAND test_leak_scan $<TARGET_FILE:thread_local_module>)
  set_tests_properties(leak_scan PROPERTIES
    PASS_REGULAR_EXPRESSION "777 byte.s. leaked in 1 allocation" SKIP_REGULAR_EXPRESSION SKIPPED:)
endif()
