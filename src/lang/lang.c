#include "lang/lang.h"

#include <stdlib.h>

#include "base/status.h"
#include "lang/preprocess.h"
#include "lang/rewrite.h"

static void translate(lang_context *context)
{
    shoal_lang_learn_words(context);
    lang_program *program = shoal_lang_outline(context, shoal_lang_preprocess(context));
    shoal_lang_resolve(program);
    shoal_lang_find_facts(program);
    shoal_lang_find_kernels(program);
    lang_text text = context->source->target == SHOAL_TARGET_OPENCL
                         ? shoal_lang_write_opencl(program)
                         : shoal_lang_write_plain(program);
    context->translation.text = text.bytes;
    context->translation.length = text.length;
    context->translation.warnings = context->warnings.bytes ? context->warnings.bytes : "";
}

static shoal_status try_to_translate(lang_context *context)
{
    if (setjmp(context->way_out) == 0)
        translate(context);
    return context->status;
}

shoal_status shoal_translate(const shoal_source *source, shoal_translation **translation)
{
    *translation = NULL;
    lang_context *context = calloc(1, sizeof *context);
    if (!context)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory to read a kernel");
    context->source = source;
    shoal_status status = try_to_translate(context);
    if (status == SHOAL_OK)
        *translation = &context->translation;
    else
        shoal_translation_release(&context->translation);
    return status;
}

void shoal_translation_release(shoal_translation *translation)
{
    if (translation)
        shoal_lang_free_all((lang_context *)translation);
    free(translation);
}
