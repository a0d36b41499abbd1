# shoal_embed(TARGET SYMBOL FILE)
# Adds `const char SYMBOL[]` to the target: the bytes of the file, then a NUL. The build runs this
# file as a script to write it.
if(CMAKE_SCRIPT_MODE_FILE)
  file(READ ${INPUT} bytes HEX)
  string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," bytes "${bytes}")
  file(WRITE ${OUTPUT} "extern const char ${SYMBOL}[];\nconst char ${SYMBOL}[] = {\n${bytes}0};\n")
  return()
endif()

set_property(GLOBAL PROPERTY SHOAL_EMBED_SCRIPT ${CMAKE_CURRENT_LIST_FILE})

function(shoal_embed target symbol file)
  get_filename_component(input ${file} ABSOLUTE)
  get_property(script GLOBAL PROPERTY SHOAL_EMBED_SCRIPT)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  set(embed ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DINPUT=${input} -DOUTPUT=${output}
            -P ${script})
  # Tools that read compile_commands.json need the file before any build.
  if(NOT EXISTS ${output})
    execute_process(COMMAND ${embed})
  endif()
  add_custom_command(OUTPUT ${output} COMMAND ${embed} DEPENDS ${input} ${script}
                     VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
