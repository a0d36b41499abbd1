# The Python package. pip builds it for a wheel, and the tests use it from this build folder.
if(NOT SKBUILD)
  set(Python_EXECUTABLE ${SHOAL_PYTHON})
  find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
else()
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
endif()
if(NOT Python_FOUND)
  return()
endif()

add_library(shoal_python MODULE
  native/buffers.c
  native/devices.c
  native/findings.c
  native/launches.c
  native/module.c
  native/programs.c
  native/sorts.c
)
target_include_directories(shoal_python SYSTEM PRIVATE ${Python_INCLUDE_DIRS})
target_compile_definitions(shoal_python PRIVATE Py_LIMITED_API=0x030B0000)
target_link_libraries(shoal_python PRIVATE shoal_static)
# Another copy of the library in the process must not be confused with this one.
target_link_options(shoal_python PRIVATE LINKER:--exclude-libs,ALL)
set(package ${CMAKE_CURRENT_BINARY_DIR}/shoal)
set_target_properties(shoal_python PROPERTIES
  PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${package}
  C_VISIBILITY_PRESET hidden)

if(SKBUILD)
  install(TARGETS shoal_python DESTINATION shoal COMPONENT python)
  install(TARGETS shoal_cli DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
  return()
endif()

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/shoal shoal/*.py)
file(MAKE_DIRECTORY ${package})
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/shoal/${module} ${package}/${module} SYMBOLIC)
endforeach()
