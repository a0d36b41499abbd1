/* From a source to the C text of an image. */
#ifndef SHOAL_SHIP_EMIT_H
#define SHOAL_SHIP_EMIT_H

#include "device/image.h"
#include "ship/stream.h"

typedef struct shoal_emission {
    shoal_source source; /* with no target */
    uint32_t flags;      /* SHOAL_BUILD_* */
    shoal_emit_options options;
    bool wants_one_ptx; /* none for later GPUs */

    /* What is written. The caller closes and frees them. */
    shoal_stream text, warnings;
    shoal_stream files; /* paths that each end in a NUL, some more than once */
} shoal_emission;

/* What comes before one or more images in a file. */
void shoal_put_preamble(shoal_stream *out);
shoal_status shoal_put_image(shoal_emission *emission);

/* For one back end: */

typedef struct shoal_draft {
    uint32_t level;
    shoal_translation *translation;
    shoal_stream facts;
    shoal_stream code; /* for the CPU, C text that defines the table of functions */
    shoal_stream warnings;
} shoal_draft;

/* Translates for the source's target, and writes the facts that come before the modules. */
shoal_status shoal_begin_draft(shoal_emission *emission, const shoal_source *source,
                               shoal_draft *draft);
shoal_status shoal_draft_cpu(shoal_emission *emission, shoal_draft *draft);

#endif
