/* Kernel source: the front end gives a whole translation, or a refusal with a sentence. The input
 * is the source, and its length picks the target, with OpenCL's rewriting half the time. */
#include <string.h>

#include "fuzz.h"
#include "lang/context.h"
#include "lang/lang.h"

static const shoal_source setups[] = {
    {.target = SHOAL_TARGET_OPENCL},
    {.target = SHOAL_TARGET_C},
    {.target = SHOAL_TARGET_OPENCL},
    {.target = SHOAL_TARGET_CXX},
    {.target = SHOAL_TARGET_OPENCL, .missing_features = SHOAL_FEATURE_F64 | SHOAL_FEATURE_WARPS},
    {.target = SHOAL_TARGET_CUDA},
};

static void check_kernel(const shoal_kernel_facts *kernel, const char *text)
{
    REQUIRE(*kernel->info.name && kernel->file && strstr(text, kernel->symbol));
    for (size_t i = 0; i < kernel->info.parameter_count; i++)
        REQUIRE(*kernel->info.parameters[i]->name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    shoal_source source = setups[size % COUNT_OF(setups)];
    source.text = size ? (const char *)data : "";
    source.length = size;
    source.includes_no_files = true;

    shoal_translation *result = NULL;
    const shoal_status status = shoal_translate(&source, &result);
    if (status != SHOAL_OK) {
        REQUIRE(result == NULL && *shoal_last_error());
        REQUIRE(status == SHOAL_ERROR_COMPILE ||
                (status == SHOAL_ERROR_UNSUPPORTED && source.missing_features));
        return 0;
    }
    REQUIRE(strlen(result->text) == result->length && result->warnings && result->kernel_count > 0);
    for (size_t i = 0; i < result->kernel_count; i++)
        check_kernel(&result->kernels[i], result->text);
    shoal_translation_release(result);
    return 0;
}
