target_sources(shoal_objects PRIVATE
  api/tune.c
  tune/candidates.c
  tune/crossover.c
  tune/explore.c
  tune/outputs.c
  tune/race.c
  tune/rivals.c
  tune/search.c
  tune/sorts.c
  tune/tune.c
)
