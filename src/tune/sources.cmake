target_sources(shoal_objects PRIVATE
  api/tune.c
  tune/candidates.c
  tune/explore.c
  tune/outputs.c
  tune/race.c
  tune/search.c
  tune/tune.c
)
