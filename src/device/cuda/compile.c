/* An image is kept, in memory and in the cache, as its bytes, then NVRTC's log with its NUL, then
 * the size of those bytes. */
#include "device/cuda/compile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device/backend.h"
#include "device/cuda/nvrtc.h"
#include "store/cache.h"

extern const char shoal_cuda_prelude[], shoal_cuda_wrap_header[];

enum { MOST_OPTIONS = 8, OPTION_BYTES = 48, HEADER_COUNT = 2, FIRST_WITH_OWN_CACHE = 13 };

static const char *const header_names[HEADER_COUNT] = {"shoal/prelude.h", "portable/wrap.h"};
static const char *const headers[HEADER_COUNT] = {shoal_cuda_prelude, shoal_cuda_wrap_header};

typedef struct options {
    int count;
    const char *words[MOST_OPTIONS + SHOAL_MOST_COMPILER_FLAGS];
    char architecture[OPTION_BYTES];
} options;

static void choose_options(const shoal_cuda_request *request, options *chosen)
{
    (void)snprintf(chosen->architecture, sizeof chosen->architecture, "--gpu-architecture=%s_%d",
                   request->as_ptx ? "compute" : "sm", request->architecture);
    const char **word = chosen->words;
    *word++ = chosen->architecture;
    *word++ = request->may_contract ? "--fmad=true" : "--fmad=false";
    *word++ = "--std=c++17";
    *word++ = "--pre-include=shoal/prelude.h";
    *word++ = "--device-as-default-execution-space";
    *word++ = "--modify-stack-limit=false"; /* the limit is the whole process's */
    if (shoal_nvrtc.major >= FIRST_WITH_OWN_CACHE)
        *word++ = "--no-cache";
    for (char *const *flag = request->flags; flag && *flag; flag++)
        *word++ = *flag;
    chosen->count = (int)(word - chosen->words);
}

static shoal_digest key_of(const char *text, const options *chosen)
{
    shoal_hash hash;
    shoal_hash_begin(&hash);
    shoal_hash_text(&hash, "cuda");
    shoal_hash_text(&hash, shoal_version());
    shoal_hash_bytes(&hash, &shoal_nvrtc.identity, sizeof shoal_nvrtc.identity);
    for (int i = 0; i < chosen->count; i++)
        shoal_hash_text(&hash, chosen->words[i]);
    for (int i = 0; i < HEADER_COUNT; i++)
        shoal_hash_text(&hash, headers[i]);
    shoal_hash_text(&hash, text);
    return shoal_hash_digest(&hash);
}

static shoal_status check(nvrtc_result result, const char *log)
{
    if (result == SHOAL_NVRTC_SUCCESS)
        return SHOAL_OK;
    if (result == SHOAL_NVRTC_ERROR_COMPILATION || result == SHOAL_NVRTC_ERROR_INVALID_OPTION)
        return shoal_fail(SHOAL_ERROR_COMPILE, "%s", log);
    return shoal_fail(
        result == SHOAL_NVRTC_ERROR_OUT_OF_MEMORY ? SHOAL_ERROR_MEMORY : SHOAL_ERROR_DEVICE,
        "NVRTC failed with %s%s%s", shoal_nvrtc.nvrtcGetErrorString(result), *log ? ": " : "", log);
}

/* NVRTC starts a message with "FILE(LINE): ". Editors, and the other targets, use "FILE:LINE: ". */
static void restyle_positions(char *log)
{
    char *out = log;
    bool may_be_position = true;
    for (const char *in = log; *in;) {
        size_t digits = may_be_position && *in == '(' ? strspn(in + 1, "0123456789") : 0;
        if (digits > 0 && strncmp(in + 1 + digits, "): ", strlen("): ")) == 0) {
            *out++ = ':';
            memmove(out, in + 1, digits);
            out += digits;
            in += digits + strlen("()");
            may_be_position = false;
        } else {
            if (*in == '\n')
                may_be_position = in[1] != ' '; /* quoted source is indented */
            *out++ = *in++;
        }
    }
    while (out > log && out[-1] == '\n')
        out--;
    *out = '\0';
}

/* `*entry` is for the caller to free, whatever happens. */
static shoal_status run(nvrtc_program program, const options *chosen, bool as_ptx, char **entry,
                        size_t *size)
{
    const shoal_nvrtc_library *nvrtc = &shoal_nvrtc;
    nvrtc_result compiled = nvrtc->nvrtcCompileProgram(program, chosen->count, chosen->words);
    size_t image_bytes = 0;
    size_t log_bytes = 0;
    if (compiled == SHOAL_NVRTC_SUCCESS)
        compiled =
            (as_ptx ? nvrtc->nvrtcGetPTXSize : nvrtc->nvrtcGetCUBINSize)(program, &image_bytes);
    RETURN_IF_FAILED(check(nvrtc->nvrtcGetProgramLogSize(program, &log_bytes), ""));
    *size = image_bytes + log_bytes + 1 + sizeof image_bytes;
    *entry = calloc(*size, 1);
    if (!*entry)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for a program of %zu bytes", *size);
    memcpy(*entry + *size - sizeof image_bytes, &image_bytes, sizeof image_bytes);

    char *log = *entry + image_bytes;
    RETURN_IF_FAILED(check(nvrtc->nvrtcGetProgramLog(program, log), ""));
    restyle_positions(log);
    RETURN_IF_FAILED(check(compiled, log));
    return check((as_ptx ? nvrtc->nvrtcGetPTX : nvrtc->nvrtcGetCUBIN)(program, *entry), "");
}

static shoal_status compile(const shoal_cuda_request *request, const options *chosen, char **entry,
                            size_t *size)
{
    nvrtc_program program = NULL;
    RETURN_IF_FAILED(check(shoal_nvrtc.nvrtcCreateProgram(&program, request->text, "the program",
                                                          HEADER_COUNT, headers, header_names),
                           ""));
    shoal_status status = run(program, chosen, request->as_ptx, entry, size);
    (void)shoal_nvrtc.nvrtcDestroyProgram(&program);
    return status;
}

shoal_status shoal_cuda_compile(const shoal_cuda_request *request, shoal_cuda_image *image)
{
    options chosen;
    choose_options(request, &chosen);
    shoal_digest key = key_of(request->text, &chosen);
    size_t size = 0;
    char *entry = shoal_cache_read(&key, &size);
    if (!entry) {
        shoal_status status = compile(request, &chosen, &entry, &size);
        if (status != SHOAL_OK) {
            free(entry);
            return status;
        }
        (void)shoal_cache_write(&key, entry, size);
    }
    size_t image_bytes;
    memcpy(&image_bytes, entry + size - sizeof image_bytes, sizeof image_bytes);
    *image = (shoal_cuda_image){entry, entry + image_bytes};
    return SHOAL_OK;
}
