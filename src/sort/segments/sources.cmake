target_sources(shoal_objects PRIVATE api/segments.c sort/segments/segments.c)
