#include "ship/emit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device/cuda/compile.h"
#include "device/cuda/nvrtc.h"
#include "device/opencl/handles.h"
#include "device/program.h"
#include "device/registry.h"
#include "ship/assembly.h"
#include "ship/facts.h"

extern const char shoal_image_format[];

/* Drivers compile PTX for any later GPU. From 8.0 on, tiles can load in the background. */
enum { OLDEST_CAPABILITY = 60, LATER_CAPABILITY = 80, DEFINITION_BYTES = 32 };

enum { CPU, OPENCL, CUDA, LATER_CUDA, PART_COUNT };

typedef shoal_status drafter(shoal_emission *emission, shoal_draft *draft);

typedef struct part {
    shoal_draft draft;
    bool is_wanted;
    shoal_status status;
    char *reason; /* for a failure */
} part;

shoal_status shoal_begin_draft(shoal_emission *emission, const shoal_source *source,
                               shoal_draft *draft)
{
    RETURN_IF_FAILED(shoal_translate(source, &draft->translation));
    const shoal_translation *translation = draft->translation;
    if (translation->files_bytes > 0)
        shoal_add_bytes(&emission->files, translation->files, translation->files_bytes);
    for (size_t i = 0; i < translation->kernel_count; i++)
        RETURN_IF_FAILED(shoal_check_parameter_count(&translation->kernels[i]));
    shoal_add(&draft->warnings, "%s", translation->warnings);
    shoal_put_translation(&draft->facts, translation);
    return SHOAL_OK;
}

/* The prelude goes with it, since a later release's may not suit this text. */
static shoal_status draft_opencl(shoal_emission *emission, shoal_draft *draft)
{
    shoal_source source = emission->source;
    source.target = SHOAL_TARGET_OPENCL;
    RETURN_IF_FAILED(shoal_begin_draft(emission, &source, draft));
    shoal_put_modules(&draft->facts, NULL, 0);
    shoal_opencl_source whole = shoal_opencl_source_of(draft->translation, emission->flags);
    for (const char *const *each = whole.parts; *each; each++)
        shoal_add(&draft->code, "%s", *each);
    return SHOAL_OK;
}

/* Raises the draft's level to the first that NVRTC knows. */
static shoal_status choose_capability(shoal_draft *draft)
{
    (void)shoal_load_backend(SHOAL_BACKEND_CUDA); /* any driver decides which NVRTC is loaded */
    RETURN_IF_FAILED(shoal_load_nvrtc());
    for (int i = 0; i < shoal_nvrtc.architecture_count; i++) {
        if ((uint32_t)shoal_nvrtc.architectures[i] >= draft->level) {
            draft->level = (uint32_t)shoal_nvrtc.architectures[i];
            return SHOAL_OK;
        }
    }
    return shoal_fail(SHOAL_ERROR_UNAVAILABLE, "NVRTC knows no GPU that is recent enough");
}

static shoal_status draft_cuda(shoal_emission *emission, shoal_draft *draft)
{
    RETURN_IF_FAILED(choose_capability(draft));
    char definition[DEFINITION_BYTES];
    (void)snprintf(definition, sizeof definition, "__CUDA_ARCH__=%u0", draft->level);
    shoal_source source = emission->source;
    source.target = SHOAL_TARGET_CUDA;
    source.target_definitions = (const char *const[]){definition, NULL};
    RETURN_IF_FAILED(shoal_begin_draft(emission, &source, draft));
    shoal_put_modules(&draft->facts, NULL, 0);
    shoal_cuda_request request = {.text = draft->translation->text,
                                  .architecture = (int)draft->level,
                                  .as_ptx = true,
                                  .may_contract = emission->flags & SHOAL_BUILD_CONTRACT};
    shoal_cuda_image compiled;
    RETURN_IF_FAILED(shoal_cuda_compile(&request, &compiled));
    shoal_add(&draft->code, "%s", compiled.bytes);
    shoal_add(&draft->warnings, "%s%s", compiled.warnings, *compiled.warnings ? "\n" : "");
    free(compiled.bytes);
    return SHOAL_OK;
}

static const struct {
    const char *name;
    shoal_backend backend;
    uint32_t target, level;
    drafter *draft;
} kinds[PART_COUNT] = {
    [CPU] = {"cpu", SHOAL_BACKEND_CPU, SHOAL_EMIT_CPU, 0, shoal_draft_cpu},
    [OPENCL] = {"opencl", SHOAL_BACKEND_OPENCL, SHOAL_EMIT_OPENCL, 0, draft_opencl},
    [CUDA] = {"cuda", SHOAL_BACKEND_CUDA, SHOAL_EMIT_CUDA, OLDEST_CAPABILITY, draft_cuda},
    [LATER_CUDA] = {"cuda", SHOAL_BACKEND_CUDA, SHOAL_EMIT_CUDA, LATER_CAPABILITY, draft_cuda},
};

/* Fails only for what is no fault of the target's. */
static shoal_status draft_part(shoal_emission *emission, size_t kind, part *made)
{
    shoal_draft *draft = &made->draft;
    draft->level = kinds[kind].level;
    shoal_status status = kinds[kind].draft(emission, draft);
    if (status == SHOAL_ERROR_COMPILE && draft->translation)
        shoal_set_error("%s%s", shoal_last_error(), draft->translation->advice);
    status = shoal_close_stream(&draft->facts, status);
    status = shoal_close_stream(&draft->code, status);
    made->status = shoal_close_stream(&draft->warnings, status);
    made->is_wanted = true;
    if (made->status == SHOAL_OK || made->status == SHOAL_ERROR_MEMORY ||
        made->status == SHOAL_ERROR_DEVICE)
        return made->status;
    made->reason = strdup(shoal_last_error());
    return made->reason ? SHOAL_OK : shoal_fail(SHOAL_ERROR_MEMORY, "no memory for a message");
}

static bool has_code(const part *made)
{
    return made->is_wanted && made->status == SHOAL_OK;
}

static const char *body_of_ptx(const part *made)
{
    const char *body = strstr(made->draft.code.bytes, ".address_size");
    return body ? body : made->draft.code.bytes;
}

/* Of the two CUDA parts, keeps those that add something, or else the first for its reason. */
static void thin_cuda(part *first, part *later)
{
    if (has_code(later) && !has_code(first)) {
        part refused = *first;
        *first = *later;
        *later = refused;
    }
    if (!has_code(later) || strcmp(body_of_ptx(first), body_of_ptx(later)) == 0)
        later->is_wanted = false;
}

/* No compiler has seen the OpenCL text, so it doesn't show that the source is sound. */
static shoal_status judge(const shoal_emission *emission, const part *parts)
{
    for (const part *each = parts; each < parts + PART_COUNT; each++) {
        bool is_needed = emission->options.targets ||
                         (each == &parts[CPU] &&
                          (!has_code(&parts[CUDA]) || each->status == SHOAL_ERROR_UNAVAILABLE));
        if (each->is_wanted && each->status != SHOAL_OK && is_needed)
            return shoal_fail(each->status, "%s", each->reason);
    }
    return SHOAL_OK;
}

static shoal_status draft_parts(shoal_emission *emission, part *parts)
{
    uint32_t targets = emission->options.targets;
    for (size_t kind = 0; kind < PART_COUNT; kind++) {
        bool is_spare = kind == LATER_CUDA && emission->wants_one_ptx;
        if ((!targets || (targets & kinds[kind].target)) && !is_spare)
            RETURN_IF_FAILED(draft_part(emission, kind, &parts[kind]));
    }
    thin_cuda(&parts[CUDA], &parts[LATER_CUDA]);
    return judge(emission, parts);
}

/* The targets' compilers mostly say the same, so only the first is heard. */
static void put_warnings(shoal_stream *out, const part *parts)
{
    bool is_first = true;
    for (size_t kind = 0; kind < PART_COUNT; kind++) {
        if (has_code(&parts[kind]) && is_first)
            shoal_add(out, "%s", parts[kind].draft.warnings.bytes);
        else if (parts[kind].is_wanted && parts[kind].reason)
            shoal_add(out, "note: %s is left out: %s\n", kinds[kind].name, parts[kind].reason);
        is_first &= !has_code(&parts[kind]);
    }
}

static void put_part(shoal_stream *out, const char *name, size_t kind, const part *made)
{
    const shoal_draft *draft = &made->draft;
    shoal_add(out, "/* %s */\n{%d, %u, ", kinds[kind].name, kinds[kind].backend, draft->level);
    if (!has_code(made)) {
        shoal_add_literal(out, made->reason, strlen(made->reason));
        shoal_add(out, ", NULL, 0, NULL, NULL},\n");
        return;
    }
    shoal_add(out, "NULL,\n");
    shoal_add_literal(out, draft->facts.bytes, draft->facts.length);
    shoal_add(out, ",\n%zu,\n", draft->facts.length);
    if (kind == CPU) {
        shoal_add(out, "NULL, %s" SHOAL_FUNCTIONS_SUFFIX "},\n", name);
    } else {
        shoal_add_literal(out, draft->code.bytes, draft->code.length);
        shoal_add(out, ",\nNULL},\n");
    }
}

static void put_parts(shoal_stream *out, const char *name, const part *parts)
{
    shoal_add(out, "\nextern const struct shoal_image %s;\n\n", name);
    if (has_code(&parts[CPU]))
        shoal_add(out, "%s\n", parts[CPU].draft.code.bytes);
    shoal_add(out, "static const struct shoal_image_part %s_shoal_parts[] = {\n", name);
    unsigned count = 0;
    for (size_t kind = 0; kind < PART_COUNT; kind++) {
        if (parts[kind].is_wanted)
            put_part(out, name, kind, &parts[kind]);
        count += parts[kind].is_wanted;
    }
    shoal_add(out, "};\n\nconst struct shoal_image %s = {%d, %u, %s_shoal_parts};\n", name,
              SHOAL_IMAGE_VERSION, count, name);
}

void shoal_put_preamble(shoal_stream *out)
{
    shoal_add(out,
              "/* Kernels for shoal_program_load, written by shoal %s. Don't edit this file. */\n"
              "#include <stddef.h>\n\n"
              "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n\n%s",
              shoal_version(), shoal_image_format);
}

shoal_status shoal_put_image(shoal_emission *emission)
{
    part parts[PART_COUNT] = {0};
    shoal_status status = draft_parts(emission, parts);
    if (status == SHOAL_OK) {
        put_warnings(&emission->warnings, parts);
        put_parts(&emission->text, emission->options.name, parts);
    }
    for (part *each = parts; each < parts + PART_COUNT; each++) {
        shoal_translation_release(each->draft.translation);
        free(each->draft.facts.bytes);
        free(each->draft.code.bytes);
        free(each->draft.warnings.bytes);
        free(each->reason);
    }
    return status;
}
