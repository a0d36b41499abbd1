# shoal_add_front_end(TARGET)
# A function, since the front end's fuzzer compiles it apart from the library.
function(shoal_add_front_end target)
  set(lang ${PROJECT_SOURCE_DIR}/src/lang)
  target_sources(${target} PRIVATE
    ${lang}/assembly.c
    ${lang}/brackets.c
    ${lang}/claims.c
    ${lang}/context.c
    ${lang}/declarations.c
    ${lang}/evaluate.c
    ${lang}/extras.c
    ${lang}/facts.c
    ${lang}/files.c
    ${lang}/guesses.c
    ${lang}/items.c
    ${lang}/kernels.c
    ${lang}/lacks.c
    ${lang}/lang.c
    ${lang}/layout.c
    ${lang}/lex.c
    ${lang}/macros.c
    ${lang}/opencl.c
    ${lang}/opencl_kernels.c
    ${lang}/opencl_parts.c
    ${lang}/plain.c
    ${lang}/preprocess.c
    ${lang}/reach.c
    ${lang}/rewrite.c
    ${lang}/scopes.c
    ${lang}/signatures.c
    ${lang}/spaces.c
    ${lang}/types.c
    ${lang}/values.c
    ${lang}/variables.c
    ${lang}/words.c
    ${lang}/wrappers.c
  )
  foreach(name array assert atomic collectives common complex constants groups halves helper_math
               intrinsics pipeline runtime std vectors)
    shoal_embed(${target} shoal_${name}_prelude ${lang}/preludes/${name}.h)
  endforeach()
  foreach(name complex_class math_constants overloads packed ptx rounding special thrust tuple)
    shoal_embed(${target} shoal_${name}_prelude ${lang}/preludes/${name}.h)
  endforeach()
  foreach(path cub/block cub/cub cub/movement cub/sort cub/warp curand/generators curand/jumps
               curand/kernel functional)
    string(REPLACE / _ name ${path})
    shoal_embed(${target} shoal_${name}_prelude ${lang}/preludes/${path}.h)
  endforeach()
  foreach(name ring split)
    shoal_embed(${target} shoal_${name}_prelude ${PROJECT_SOURCE_DIR}/src/portable/${name}.h)
  endforeach()
endfunction()

shoal_add_front_end(shoal_objects)
