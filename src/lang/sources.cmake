# shoal_add_front_end(TARGET)
# A function, since the front end's fuzzer compiles it apart from the library.
function(shoal_add_front_end target)
  set(lang ${PROJECT_SOURCE_DIR}/src/lang)
  target_sources(${target} PRIVATE
    ${lang}/context.c
    ${lang}/declarations.c
    ${lang}/evaluate.c
    ${lang}/facts.c
    ${lang}/files.c
    ${lang}/items.c
    ${lang}/lang.c
    ${lang}/lex.c
    ${lang}/macros.c
    ${lang}/opencl.c
    ${lang}/opencl_parts.c
    ${lang}/plain.c
    ${lang}/preprocess.c
    ${lang}/rewrite.c
    ${lang}/scopes.c
    ${lang}/signatures.c
    ${lang}/spaces.c
    ${lang}/words.c
  )
  foreach(name assert common constants intrinsics)
    shoal_embed(${target} shoal_${name}_prelude ${lang}/preludes/${name}.h)
  endforeach()
  foreach(name ring split)
    shoal_embed(${target} shoal_${name}_prelude ${PROJECT_SOURCE_DIR}/src/portable/${name}.h)
  endforeach()
endfunction()

shoal_add_front_end(shoal_objects)
