target_sources(shoal_objects PRIVATE
  api/merge.c
  sort/merge/chunk.c
  sort/merge/many.c
  sort/merge/merge.c
  sort/merge/search.c
  sort/merge/two.c
)
