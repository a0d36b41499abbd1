# shoal_use_version_script(TARGET FILE)
# The shared library exports what the file in the current folder lists, under its versions.
function(shoal_use_version_script target file)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  target_link_options(${target} PRIVATE LINKER:--version-script=${script})
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
endfunction()
