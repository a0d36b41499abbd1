# shoal_add_kernels(TARGET KERNEL_FILE [NAME name] [KERNELS name...] [DEFINITIONS NAME[=VALUE]...]
#                   [INCLUDE_DIRECTORIES folder...] [BLOCKS X[,Y,Z]...] [TARGETS cpu|opencl|cuda...]
#                   [OPTIONS word...])
# Runs `shoal compile` on the file, and adds the C file that it writes to the target, which must be
# of the current folder. For blur.cu that defines blur_image, unless NAME is given. Debug builds get
# --debug. The variable SHOAL_COMMAND may name the shoal to run.
cmake_policy(PUSH)
cmake_policy(VERSION 3.16...3.25)

set_property(GLOBAL PROPERTY SHOAL_SOURCE_FOLDER ${CMAKE_CURRENT_LIST_DIR}/..)

# Sets `command` to a target or a path.
function(_shoal_find_command)
  if(SHOAL_COMMAND)
    set(command ${SHOAL_COMMAND})
  elseif(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    find_program(SHOAL_COMMAND shoal NO_CMAKE_FIND_ROOT_PATH NO_CMAKE_PATH)
    if(NOT SHOAL_COMMAND)
      message(FATAL_ERROR "To cross-compile kernels, set SHOAL_COMMAND to a shoal that runs here")
    endif()
    set(command ${SHOAL_COMMAND})
  elseif(TARGET shoal::command)
    set(command shoal::command)
  else()
    if(NOT TARGET shoal_compile_alone)
      get_property(source GLOBAL PROPERTY SHOAL_SOURCE_FOLDER)
      add_subdirectory(${source}/cli/compile_alone ${CMAKE_BINARY_DIR}/shoal_compile_alone
                       EXCLUDE_FROM_ALL)
    endif()
    set(command shoal_compile_alone)
  endif()
  set(command ${command} PARENT_SCOPE)
endfunction()

# Sets `compiler_words` to what names the toolchain's compiler, its C++ one if that can be found.
function(_shoal_choose_cross_compiler)
  get_filename_component(folder ${CMAKE_C_COMPILER} DIRECTORY)
  get_filename_component(name ${CMAKE_C_COMPILER} NAME)
  string(REPLACE gcc g++ name ${name})
  string(REPLACE clang clang++ name ${name})
  set(compiler ${folder}/${name})
  if(CMAKE_CXX_COMPILER)
    set(compiler ${CMAKE_CXX_COMPILER})
  elseif(NOT EXISTS ${compiler})
    set(compiler ${CMAKE_C_COMPILER})
  endif()
  set(flags "")
  if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILER_ID MATCHES Clang)
    string(APPEND flags " --target=${CMAKE_C_COMPILER_TARGET}")
  endif()
  if(CMAKE_SYSROOT)
    string(APPEND flags " --sysroot=${CMAKE_SYSROOT}")
  endif()
  set(compiler_words --compiler=${compiler} "--compiler-flags=${flags}" PARENT_SCOPE)
endfunction()

function(shoal_add_kernels target file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" NAME
                        "KERNELS;DEFINITIONS;INCLUDE_DIRECTORIES;BLOCKS;TARGETS;OPTIONS")
  if(CMAKE_VERSION VERSION_LESS 3.20)
    message(FATAL_ERROR "shoal_add_kernels needs CMake 3.20 or later, to follow included files")
  elseif(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "shoal_add_kernels takes one file; what is ${arg_UNPARSED_ARGUMENTS}?")
  elseif(NOT CMAKE_C_COMPILER_LOADED)
    message(FATAL_ERROR "shoal_add_kernels needs C among the project's languages")
  endif()
  get_filename_component(file ${file} ABSOLUTE)
  if(NOT arg_NAME)
    get_filename_component(stem ${file} NAME_WE)
    string(MAKE_C_IDENTIFIER ${stem}_image arg_NAME)
  endif()

  set(words --name=${arg_NAME})
  list(TRANSFORM arg_KERNELS PREPEND --kernel=)
  list(TRANSFORM arg_DEFINITIONS PREPEND --define=)
  list(TRANSFORM arg_BLOCKS PREPEND --block=)
  foreach(folder ${arg_INCLUDE_DIRECTORIES})
    get_filename_component(folder ${folder} ABSOLUTE)
    list(APPEND words --include=${folder})
  endforeach()
  if(arg_TARGETS)
    list(JOIN arg_TARGETS , targets)
    list(APPEND words --targets=${targets})
  endif()
  set(compiler_words "")
  if(CMAKE_CROSSCOMPILING)
    _shoal_choose_cross_compiler()
  endif()
  _shoal_find_command()
  set(runner ${command})
  if(TARGET ${command})
    set(runner ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${command}>)
  endif()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels)
  get_property(has_many_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_many_configurations)
    string(APPEND folder /$<CONFIG>)
  endif()
  set(output ${folder}/${arg_NAME}.c)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND ${runner} compile ${file} --output=${output} --depfile=${output}.d ${words}
            ${arg_KERNELS} ${arg_DEFINITIONS} ${arg_BLOCKS} ${compiler_words}
            "$<$<CONFIG:Debug>:--debug>" ${arg_OPTIONS}
    DEPENDS ${file} ${command}
    DEPFILE ${output}.d
    COMMENT "Compiling the kernels of ${arg_NAME}"
    VERBATIM COMMAND_EXPAND_LISTS)
  target_sources(${target} PRIVATE ${output})
  # Not by target_link_libraries, whose two forms can't both be used on a target.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES m)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:m>)
endfunction()

cmake_policy(POP)
