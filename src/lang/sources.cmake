shoal_embed(shoal_objects shoal_common_prelude lang/preludes/common.h)
