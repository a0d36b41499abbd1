# shoal_add_manual(TARGET NAME HELP [SHELL...])
# Writes a command's man page, and its completion for each shell, whenever it is linked, and
# installs them. HELP is the command, or a .txt file with its help.
function(shoal_add_manual target name help)
  # The command can't be relied on to start in these builds.
  if(CMAKE_CROSSCOMPILING OR SHOAL_SANITIZE OR SHOAL_FUZZ OR CMAKE_C_FLAGS MATCHES -fsanitize)
    return()
  endif()
  set(folder ${PROJECT_BINARY_DIR}/manual)
  file(GLOB scripts ${PROJECT_SOURCE_DIR}/cli/manual/*)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${scripts})
  add_custom_command(TARGET ${target} POST_BUILD VERBATIM
    COMMAND sh ${PROJECT_SOURCE_DIR}/cli/manual/generate.sh
            ${name} ${SHOAL_VERSION} ${help} ${folder} ${ARGN})

  install(FILES ${folder}/${name}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  set(path_for_bash bash-completion/completions ${name})
  # Under /usr, Debian's zsh looks in a folder of its own. The prefix is known only when installing.
  install(CODE [[
    set(zsh_folder site-functions)
    if(CMAKE_INSTALL_PREFIX MATCHES "/usr$" AND EXISTS /etc/debian_version)
      set(zsh_folder vendor-completions)
    endif()]])
  set(path_for_zsh [[zsh/${zsh_folder}]] _${name})
  set(path_for_fish fish/vendor_completions.d ${name}.fish)
  foreach(shell ${ARGN})
    list(GET path_for_${shell} 0 destination)
    list(GET path_for_${shell} 1 file)
    install(FILES ${folder}/${name}.${shell} DESTINATION ${CMAKE_INSTALL_DATADIR}/${destination}
            RENAME ${file})
  endforeach()
endfunction()
