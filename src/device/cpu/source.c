#include "device/cpu/source.h"

#include "base/text_stream.h"

extern const char shoal_cpu_prelude_abi[], shoal_cpu_prelude_basics[], shoal_cpu_prelude_switch[],
    shoal_cpu_prelude_fibers[], shoal_cpu_prelude_meetings[], shoal_cpu_prelude_wrap[],
    shoal_cpu_prelude_atomics[], shoal_cpu_prelude_maths[], shoal_cpu_prelude_entry[],
    shoal_lanes_prelude[];

static const struct {
    const char *name;
    const char *text;
} prelude[] = {
    {"abi", shoal_cpu_prelude_abi},       {"basics", shoal_cpu_prelude_basics},
    {"switch", shoal_cpu_prelude_switch}, {"fibers", shoal_cpu_prelude_fibers},
    {"lanes", shoal_lanes_prelude},       {"meetings", shoal_cpu_prelude_meetings},
    {"wrap", shoal_cpu_prelude_wrap},     {"atomics", shoal_cpu_prelude_atomics},
    {"maths", shoal_cpu_prelude_maths},
};

static const char *const scalar_names[SHOAL_F64 + 1] = {
    [SHOAL_U8] = "uint8_t",   [SHOAL_I8] = "int8_t",     [SHOAL_U16] = "uint16_t",
    [SHOAL_I16] = "int16_t",  [SHOAL_U32] = "uint32_t",  [SHOAL_I32] = "int32_t",
    [SHOAL_U64] = "uint64_t", [SHOAL_I64] = "int64_t",   [SHOAL_F16] = "uint16_t",
    [SHOAL_F32] = "float",    [SHOAL_BF16] = "uint16_t", [SHOAL_F64] = "double",
};

static bool uses(const shoal_variant *variant, uint32_t what)
{
    return variant->translation->kernels[variant->first_kernel].uses & what;
}

bool shoal_runs_on_fibers(const shoal_variant *variant)
{
    uint32_t threads = variant->block[0] * variant->block[1] * variant->block[2];
    return threads != 1 && uses(variant, SHOAL_USES_BARRIER | SHOAL_USES_WARPS);
}

uint32_t shoal_count_stacks(const shoal_variant *variant, uint32_t threads)
{
    if (shoal_runs_on_fibers(variant))
        return threads;
    return variant->is_shipped && uses(variant, SHOAL_USES_DYNAMIC_MEMORY);
}

static void write_part(shoal_stream *text, const char *name, const char *part)
{
    shoal_add(text, "\n#line 1 \"<shoal %s>\"\n%s", name, part);
}

static void write_entry(shoal_stream *text, const shoal_kernel_facts *kernel, size_t index,
                        const char *entry)
{
    shoal_add(text,
              "\n#define SHOAL_ENTRY " SHOAL_ENTRY_FORMAT "\n#define SHOAL_WORDS %zu\n"
              "#define SHOAL_CALL(shoal_words) %s(",
              index, kernel->info.parameter_count, kernel->symbol);
    for (size_t i = 0; i < kernel->info.parameter_count; i++) {
        const shoal_parameter_info *parameter = kernel->info.parameters[i];
        const char *comma = i ? ", " : "";
        if (parameter->flags & SHOAL_PARAMETER_POINTER)
            shoal_add(text, "%sSHOAL_POINTER(shoal_words[%zu])", comma, i);
        else
            shoal_add(text, "%sSHOAL_SCALAR(%s, shoal_words[%zu])", comma,
                      scalar_names[parameter->type], i);
    }
    shoal_add(text, ")");
    write_part(text, "entry", entry);
}

static void write_parts(shoal_stream *text, const shoal_variant *variant)
{
    const shoal_substitutes usual = {shoal_cpu_prelude_fibers, "", variant->translation->text,
                                     shoal_cpu_prelude_entry};
    const shoal_substitutes *texts = variant->substitutes ? variant->substitutes : &usual;
    for (size_t i = 0; i < sizeof prelude / sizeof *prelude; i++)
        write_part(text, prelude[i].name,
                   prelude[i].text == usual.threads ? texts->threads : prelude[i].text);
    write_part(text, "last", texts->last);
    write_part(text, "program", texts->program);
    for (size_t i = variant->first_kernel; i < variant->first_kernel + variant->kernel_count; i++)
        write_entry(text, &variant->translation->kernels[i], i, texts->entry);
}

char *shoal_write_source(const shoal_variant *variant)
{
    shoal_stream *text = &(shoal_stream){0};
    bool has_fibers = shoal_runs_on_fibers(variant);
    shoal_add(text,
              "#define SHOAL_BLOCK_X %u\n#define SHOAL_BLOCK_Y %u\n#define SHOAL_BLOCK_Z %u\n"
              "#define SHOAL_FIBERS %d\n#define SHOAL_WARPS %d\n#define SHOAL_SHIPPED %d",
              variant->block[0], variant->block[1], variant->block[2], has_fibers,
              has_fibers && uses(variant, SHOAL_USES_WARPS), variant->is_shipped);
    write_parts(text, variant);

    return shoal_finish_text(text);
}
