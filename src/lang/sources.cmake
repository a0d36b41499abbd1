target_sources(shoal_objects PRIVATE
  lang/context.c
  lang/declarations.c
  lang/evaluate.c
  lang/facts.c
  lang/files.c
  lang/items.c
  lang/lang.c
  lang/lex.c
  lang/macros.c
  lang/opencl.c
  lang/opencl_parts.c
  lang/plain.c
  lang/preprocess.c
  lang/rewrite.c
  lang/scopes.c
  lang/signatures.c
  lang/spaces.c
  lang/words.c
)
shoal_embed(shoal_objects shoal_common_prelude lang/preludes/common.h)
shoal_embed(shoal_objects shoal_constants_prelude lang/preludes/constants.h)
shoal_embed(shoal_objects shoal_intrinsics_prelude lang/preludes/intrinsics.h)
shoal_embed(shoal_objects shoal_ring_prelude portable/ring.h)
shoal_embed(shoal_objects shoal_split_prelude portable/split.h)
