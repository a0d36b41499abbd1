#include "ship/facts.h"

#include "store/hash.h"

static void put_text(shoal_stream *out, const char *text)
{
    shoal_add(out, "%s%c", text ? text : "", '\0');
}

static void put_number(shoal_stream *out, size_t number)
{
    shoal_add(out, "%zu%c", number, '\0');
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void put_parameter(shoal_stream *out, const shoal_parameter_info *parameter)
{
    put_text(out, parameter->name);
    put_text(out, parameter->spelling);
    put_number(out, parameter->type);
    put_number(out, parameter->flags);
    put_number(out, parameter->size);
    put_number(out, parameter->count);
    put_number(out, parameter->offset);
    put_number(out, parameter->member_count);
    for (size_t i = 0; i < parameter->member_count; i++)
        put_parameter(out, parameter->members[i]);
}

static void put_info(shoal_stream *out, const shoal_kernel_info *info)
{
    put_text(out, info->name);
    put_number(out, info->parameter_count);
    for (size_t i = 0; i < info->parameter_count; i++)
        put_parameter(out, info->parameters[i]);
}

static void put_kernel(shoal_stream *out, const shoal_kernel_facts *kernel)
{
    put_text(out, kernel->symbol);
    put_text(out, kernel->file);
    put_number(out, kernel->line);
    put_number(out, kernel->uses);
    put_number(out, kernel->max_threads);
    put_info(out, &kernel->info);
    put_info(out, &kernel->signature);
    put_number(out, kernel->variable_count);
    for (size_t i = 0; i < kernel->variable_count; i++)
        put_number(out, kernel->variables[i]);
}

void shoal_put_translation(shoal_stream *out, const shoal_translation *translation)
{
    shoal_hash hash;
    shoal_hash_begin(&hash);
    shoal_hash_text(&hash, translation->text);
    shoal_digest digest = shoal_hash_digest(&hash);
    put_text(out, shoal_spell_digest(&digest).text);
    put_number(out, translation->has_initialiser);
    put_number(out, translation->kernel_count);
    for (size_t i = 0; i < translation->kernel_count; i++)
        put_kernel(out, &translation->kernels[i]);
    put_number(out, translation->variable_count);
    for (size_t i = 0; i < translation->variable_count; i++) {
        put_parameter(out, &translation->variables[i].info);
        put_number(out, translation->variables[i].bytes);
        put_text(out, translation->variables[i].symbol);
    }
}

void shoal_put_modules(shoal_stream *out, const shoal_shipped_module *modules, size_t count)
{
    put_number(out, count);
    for (size_t i = 0; i < count; i++) {
        put_number(out, modules[i].kernel);
        put_number(out, modules[i].level);
        for (size_t axis = 0; axis < 3; axis++)
            put_number(out, modules[i].block[axis]);
        put_number(out, modules[i].storage_bytes);
        put_number(out, modules[i].anchor_offset);
    }
}
