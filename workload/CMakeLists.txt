add_library(shoal_workload STATIC generate.c reference.c)
target_include_directories(shoal_workload PUBLIC .. ../include)
target_link_libraries(shoal_workload PUBLIC m)
set_target_properties(shoal_workload PROPERTIES POSITION_INDEPENDENT_CODE ON)
