cmake_minimum_required(VERSION 3.16...3.25)
# No VERSION here: CMake would give it to a parent project that has none.
project(shoal LANGUAGES C)

file(STRINGS include/shoal/base.h version_lines REGEX "^#define SHOAL_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_numbers "${version_lines}")
list(JOIN version_numbers . SHOAL_VERSION)
list(GET version_numbers 0 SHOAL_VERSION_MAJOR)

# These settings are scoped to this folder, so none reaches a parent project.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_definitions(_GNU_SOURCE)
find_package(Threads REQUIRED)

# As part of another project, shoal is the library alone, static unless the parent says otherwise.
if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  add_compile_options($<$<CONFIG:>:-O3>)
  add_subdirectory(src EXCLUDE_FROM_ALL)
  if(BUILD_SHARED_LIBS)
    add_library(shoal::shoal ALIAS shoal_shared)
  else()
    add_library(shoal::shoal ALIAS shoal_static)
  endif()
  return()
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
                    -Wmissing-prototypes)

set(SHOAL_SANITIZE "" CACHE STRING "A list for -fsanitize=, such as address,undefined")
if(SHOAL_SANITIZE)
  add_compile_options(-fsanitize=${SHOAL_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_compile_definitions(KEEP_LOOPS_ROLLED)
  add_link_options(-fsanitize=${SHOAL_SANITIZE})
endif()

add_subdirectory(src)
add_library(shoal::shoal ALIAS shoal_shared)
add_subdirectory(io)
add_subdirectory(workload)
add_subdirectory(conformance)
add_subdirectory(cli)
add_subdirectory(examples)
include(cmake/install.cmake)

find_library(CMOCKA_LIBRARY cmocka)
find_path(CMOCKA_INCLUDE_DIR cmocka.h)
option(SHOAL_BUILD_TESTS "Build the tests, if cmocka is installed" ON)
if(SHOAL_BUILD_TESTS AND CMOCKA_LIBRARY AND CMOCKA_INCLUDE_DIR)
  enable_testing()
  include(cmake/testing.cmake)
  add_subdirectory(tests)
elseif(SHOAL_BUILD_TESTS)
  message(STATUS "Skipping the tests: cmocka was not found (`make test` installs it)")
endif()
