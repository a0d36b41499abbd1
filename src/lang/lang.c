#include "lang/lang.h"

#include <stdlib.h>

#include "base/status.h"
#include "lang/kernels.h"
#include "lang/preprocess.h"

static void translate(lang_context *context)
{
    shoal_lang_learn_words(context);
    lang_program *program = shoal_lang_outline(context, shoal_lang_preprocess(context));
    shoal_lang_resolve(program);
    shoal_lang_choose_kernels(program);
    shoal_lang_keep_variables(program);
    lang_text text = {0};
    if (context->source->only_describes) {
        shoal_lang_list_variables(program);
        shoal_lang_describe_kernels(program);
        shoal_lang_append(context, &text, "", 0);
    } else {
        shoal_lang_keep_reached(program);
        shoal_lang_check_needs(program);
        shoal_lang_list_variables(program);
        shoal_lang_find_facts(program);
        shoal_lang_describe_kernels(program);
        text = context->source->target == SHOAL_TARGET_OPENCL ? shoal_lang_write_opencl(program)
                                                              : shoal_lang_write_plain(program);
    }
    context->translation.text = text.bytes;
    context->translation.files = context->files.bytes;
    context->translation.files_bytes = context->files.length;
    context->translation.length = text.length;
    context->translation.warnings = context->warnings.bytes ? context->warnings.bytes : "";
    context->translation.advice = context->advice.bytes ? context->advice.bytes : "";
}

/* `assembly` is NULL, or the PTX that an earlier reading came upon. */
static shoal_status try_to_translate(lang_context *context, const lang_token *assembly)
{
    if (setjmp(context->way_out) != 0)
        return context->status;
    if (assembly) {
        shoal_lang_warn(context, assembly,
                        "the CPU can't run this PTX, so the source was read again without "
                        "__CUDA_ARCH__ and __CUDACC__");
        /* The earlier reading's memory is about to go. */
        context->main_file.path =
            shoal_lang_copy(context, context->main_file.path, strlen(context->main_file.path));
    }
    translate(context);
    return SHOAL_OK;
}

/* `*context` is for the caller to release, whatever happens. */
static shoal_status read_source(const shoal_source *source, const lang_context *earlier,
                                lang_context **context)
{
    *context = calloc(1, sizeof **context);
    if (!*context)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory to read a kernel");
    (*context)->source = source;
    (*context)->poses_as_nvcc = source->target == SHOAL_TARGET_CXX && !earlier;
    if (earlier)
        (*context)->main_file = earlier->main_file;
    return try_to_translate(*context, earlier ? earlier->assembly : NULL);
}

/* Code that has PTX under `#ifdef __CUDA_ARCH__` often has plain C after #else. If that fails too,
 * the first failure stands. */
static shoal_status read_without_assembly(const shoal_source *source, lang_context **context)
{
    shoal_saved_error first;
    shoal_save_error(&first);
    lang_context *second = NULL;
    bool has_worked = read_source(source, *context, &second) == SHOAL_OK;
    shoal_translation_release((shoal_translation *)(has_worked ? *context : second));
    *context = has_worked ? second : *context;
    (void)shoal_restore_error(&first, SHOAL_OK);
    return has_worked ? SHOAL_OK : SHOAL_ERROR_COMPILE;
}

shoal_status shoal_translate(const shoal_source *source, shoal_translation **translation)
{
    lang_context *context = NULL;
    shoal_status status = read_source(source, NULL, &context);
    if (status == SHOAL_ERROR_COMPILE && context->assembly && context->poses_as_nvcc)
        status = read_without_assembly(source, &context);
    else if (status == SHOAL_ERROR_COMPILE && context->advice.bytes)
        shoal_set_error("%s%s", shoal_last_error(), context->advice.bytes);
    *translation = status == SHOAL_OK ? &context->translation : NULL;
    if (status != SHOAL_OK)
        shoal_translation_release((shoal_translation *)context);
    return status;
}

void shoal_translation_release(shoal_translation *translation)
{
    if (translation)
        shoal_lang_free_all((lang_context *)translation);
    free(translation);
}
