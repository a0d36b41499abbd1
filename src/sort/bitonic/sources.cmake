target_sources(shoal_objects PRIVATE sort/bitonic/bitonic.c sort/bitonic/network.c)
