# A user's project, which gets shoal from a checkout, from a git URL or from an installation.
cmake_minimum_required(VERSION 3.16)
project(consumer LANGUAGES C)
enable_testing()

if(CHECKOUT)
  add_subdirectory(${CHECKOUT} shoal)
elseif(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(shoal GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(shoal)
else()
  find_package(shoal 0.1 REQUIRED)
endif()

foreach(library shoal static)
  add_executable(with_${library} main.c)
  target_link_libraries(with_${library} PRIVATE shoal::${library})
endforeach()
