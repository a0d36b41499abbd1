#include "check/program.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "check/text.h"
#include "device/cpu/watch.h"

extern const char shoal_check_prelude_entry[], shoal_check_prelude_threads[];

enum { MOST_OWN_FLAGS = 32 /* of both lists, with a NULL */ };

static const char *const common_flags[] = {"-O0",
                                           "-w",
                                           "-fsanitize=thread",
                                           "-fsanitize-coverage=trace-pc",
                                           "-fno-omit-frame-pointer",
                                           "-fno-lto",
                                           "-fno-builtin-printf",
                                           "-fno-builtin-memcpy",
                                           "-fno-builtin-memmove",
                                           "-fno-builtin-memset",
                                           "-gdwarf-4",
                                           "-g1",
                                           "-U_FORTIFY_SOURCE",
                                           "-Wl,--compress-debug-sections=none",
                                           NULL};

/* For a wrong guess at the compiler, or an old one, the others are tried. */
enum { GCC, CLANG, OLD_GCC, OLD_CLANG, DIALECTS };

/* Each access of the source must be made, and at its own line, so nothing is optimised. But GCC has
 * no hook for a struct that a call takes or returns, as in `out[i] = make_float4(...)`. So it must
 * inline every call, for which it needs -Og. */
#define GCC_ONLY_INLINES                                                                           \
    "-Og", "-gstatement-frontiers", "-fno-tree-fre", "-fno-tree-dce", "-fno-tree-dse",             \
        "-fno-tree-sra", "-fno-thread-jumps", "-fno-reorder-blocks", "-fno-shrink-wrap",           \
        "-fno-ipa-pure-const", "-fno-ipa-reference", "-fno-ipa-reference-addressable"

static const char *const dialect_flags[DIALECTS][MOST_OWN_FLAGS / 2] = {
    [GCC] = {GCC_ONLY_INLINES, "--param=tsan-distinguish-volatile=1",
             "--param=tsan-instrument-func-entry-exit=0"},
    [CLANG] = {"-mllvm", "-tsan-distinguish-volatile", "-mllvm",
               "-tsan-instrument-read-before-write", "-fno-sanitize-thread-func-entry-exit",
               "-fdebug-compilation-dir=."},
    [OLD_GCC] = {GCC_ONLY_INLINES},
};

static const char **append(const char **end, const char *const *flags)
{
    while (flags && *flags)
        *end++ = *flags++;
    *end = NULL;
    return end;
}

static shoal_status compile(const shoal_cpu_program *program, const shoal_substitutes *substitutes,
                            shoal_module **module)
{
    shoal_variant variant = {program->base.translation,
                             0,
                             program->base.kernel_count,
                             {1, 1, 1},
                             .substitutes = substitutes};
    const char *flags[SHOAL_MOST_COMPILER_FLAGS + MOST_OWN_FLAGS];
    const char **end = append(flags, (const char *const *)program->compiler.flags);
    end = append(end, common_flags);
    shoal_compiler compiler = program->compiler;
    compiler.flags = (char *const *)flags;
    compiler.debugs = false;
    const bool is_gcc = shoal_seems_gcc(&compiler);
    const int dialects[DIALECTS] = {is_gcc ? GCC : CLANG, is_gcc ? CLANG : GCC, OLD_GCC, OLD_CLANG};
    shoal_status status = SHOAL_ERROR_COMPILE;
    for (int i = 0; i < DIALECTS && status == SHOAL_ERROR_COMPILE; i++) {
        (void)append(end, dialect_flags[dialects[i]]);
        status = shoal_load_module(&compiler, &variant, module, NULL);
    }
    if (status == SHOAL_ERROR_COMPILE)
        shoal_set_error("%s can't compile the kernel for checking, which needs -fsanitize=thread, "
                        "as in GCC and Clang:\n%s",
                        compiler.path, shoal_last_error());
    return status;
}

static shoal_status fail_for_memory(void)
{
    return shoal_fail(SHOAL_ERROR_MEMORY, "no memory to compile a program for checking");
}

static shoal_status write_and_compile(const shoal_cpu_program *program, shoal_module **module)
{
    char *last = shoal_write_checked_prelude();
    char *text = shoal_mark_returns(program->base.translation->text);
    const shoal_substitutes substitutes = {shoal_check_prelude_threads, last, text,
                                           shoal_check_prelude_entry};
    shoal_status status = last && text ? compile(program, &substitutes, module) : fail_for_memory();
    if (status == SHOAL_OK)
        (*module)->variant.substitutes = NULL;
    free(last);
    free(text);
    return status;
}

static bool is_guard(const char *symbol)
{
    return strncmp(symbol, "_ZGV", strlen("_ZGV")) == 0 || strcmp(symbol, "__tls_guard") == 0;
}

/* The guard of _Zname is _ZGVname. */
static size_t find_guarded(shoal_span file, const char *guard)
{
    shoal_elf_variable variable;
    for (size_t cursor = 0; shoal_elf_next_variable(file, &cursor, &variable);)
        if (strncmp(variable.symbol, "_Z", strlen("_Z")) == 0 &&
            strcmp(variable.symbol + strlen("_Z"), guard + strlen("_ZGV")) == 0)
            return variable.offset;
    return SIZE_MAX;
}

static bool list_arrays(shoal_span file, shoal_checked_program *checked)
{
    shoal_elf_variable variable;
    size_t count = 0;
    for (size_t cursor = 0; shoal_elf_next_variable(file, &cursor, &variable);)
        count++;
    checked->arrays = calloc(count + 1, sizeof *checked->arrays);
    checked->guards = calloc(count + 1, sizeof *checked->guards);
    if (!checked->arrays || !checked->guards)
        return false;
    for (size_t cursor = 0; shoal_elf_next_variable(file, &cursor, &variable);) {
        shoal_span name = shoal_source_name(variable.symbol);
        if (strcmp(variable.symbol, "shoal_anchor") == 0)
            checked->anchor_offset = variable.offset;
        else if (is_guard(variable.symbol))
            checked->guards[checked->guard_count++] =
                (shoal_guard){variable.offset, find_guarded(file, variable.symbol)};
        else if (variable.offset % (1 << SHOAL_ARRAY_SHIFT) == 0)
            checked->arrays[checked->array_count++] =
                (shoal_block_array){name, variable.offset, variable.size,
                                    strncmp(name.bytes, "shoal_", strlen("shoal_")) == 0};
    }
    return true;
}

static shoal_status examine(shoal_checked_program *checked)
{
    shoal_span file = {checked->module->file, checked->module->file_bytes};
    if (!file.bytes || !list_arrays(file, checked) || !shoal_read_lines(file, &checked->lines) ||
        !shoal_read_inlined_calls(file, &checked->lines))
        return fail_for_memory();
    Dl_info place;
    checked->switchboard = dlsym(checked->module->library, SHOAL_SWITCHBOARD);
    if (!checked->switchboard || !dladdr(checked->switchboard, &place) ||
        checked->lines.count == 0 || shoal_elf_section(file, ".symtab").size == 0)
        return shoal_fail(SHOAL_ERROR_UNSUPPORTED,
                          "the compiler left out the lines or symbols that a check needs; remove "
                          "flags that strip them");
    checked->start = (uintptr_t)place.dli_fbase;
    checked->statics = shoal_elf_statics(file);
    checked->extent = shoal_elf_extent(file);
    return SHOAL_OK;
}

static void free_checked(shoal_checked_program *checked)
{
    if (checked->module)
        shoal_unload_module(checked->module);
    shoal_free_lines(&checked->lines);
    free(checked->arrays);
    free(checked->guards);
    free(checked);
}

shoal_status shoal_get_checked_program(shoal_program *program,
                                       const shoal_checked_program **checked)
{
    if (program->shipment)
        return shoal_fail(SHOAL_ERROR_UNSUPPORTED,
                          "a check needs the kernel's source, which an image lacks; build the "
                          "program from that, or unset SHOAL_CHECK");
    shoal_cpu_program *own = (shoal_cpu_program *)program;
    *checked = atomic_load(&own->checked);
    if (*checked)
        return SHOAL_OK;
    shoal_checked_program *made = calloc(1, sizeof *made);
    if (!made)
        return fail_for_memory();
    shoal_status status = write_and_compile(own, &made->module);
    if (status == SHOAL_OK)
        status = examine(made);
    shoal_checked_program *none = NULL;
    if (status != SHOAL_OK || !atomic_compare_exchange_strong(&own->checked, &none, made))
        free_checked(made);
    *checked = atomic_load(&own->checked);
    return status;
}

void shoal_forget_program(shoal_program *program)
{
    shoal_checked_program *checked = atomic_load(&((shoal_cpu_program *)program)->checked);
    if (checked)
        free_checked(checked);
}
