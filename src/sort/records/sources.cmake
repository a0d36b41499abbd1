target_sources(shoal_objects PRIVATE
  api/pairs.c
  api/records.c
  sort/records/bucket_map.c
  sort/records/buckets.c
  sort/records/categories.c
  sort/records/chunk.c
  sort/records/column_buckets.c
  sort/records/dealing.c
  sort/records/in_order.c
  sort/records/merger.c
  sort/records/pairs.c
  sort/records/permute.c
  sort/records/records.c
  sort/records/rows.c
  sort/records/sort_with.c
  sort/records/two_keys.c
)
