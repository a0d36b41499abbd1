#include "device/image.h"

#include <stdlib.h>
#include <string.h>

typedef struct shoal_allocation {
    struct shoal_allocation *next;
    max_align_t bytes[];
} shoal_allocation;

/* After a failure it gives empty texts, zeros and empty lists. */
typedef struct reader {
    const char *at, *end;
    shoal_shipment *shipment;
    shoal_status status;
} reader;

static void require(reader *in, bool is_sound)
{
    if (!is_sound && in->status == SHOAL_OK)
        in->status = shoal_fail(SHOAL_ERROR_ARGUMENT,
                                "the image is damaged; write its file again with shoal compile");
}

static const char *read_text(reader *in)
{
    const char *text = in->at;
    const char *end = memchr(text, '\0', (size_t)(in->end - text));
    require(in, end != NULL);
    if (!end || in->status != SHOAL_OK)
        return "";
    in->at = end + 1;
    return text;
}

static size_t read_size(reader *in)
{
    const char *text = read_text(in);
    char *end = NULL;
    size_t number = strtoul(text, &end, 10);
    require(in, end != text && !*end);
    return in->status == SHOAL_OK ? number : 0;
}

static uint32_t read_u32(reader *in)
{
    return (uint32_t)read_size(in);
}

/* Reads a list's length, and gives zeroed room for its items. */
static void *begin_list(reader *in, size_t item_bytes, size_t *count)
{
    size_t length = read_size(in);
    require(in, length <= (size_t)(in->end - in->at));
    *count = 0;
    if (in->status != SHOAL_OK || length == 0)
        return NULL;
    shoal_allocation *made = calloc(1, sizeof *made + length * item_bytes);
    if (!made) {
        in->status = shoal_fail(SHOAL_ERROR_MEMORY, "no memory to read an image");
        return NULL;
    }
    made->next = in->shipment->allocations;
    in->shipment->allocations = made;
    *count = length;
    return made->bytes;
}

static const shoal_parameter_info *const *read_parameters(reader *in, unsigned depth,
                                                          size_t *count);

/* NOLINTNEXTLINE(misc-no-recursion) */
static void read_parameter(reader *in, unsigned depth, shoal_parameter_info *parameter)
{
    parameter->name = read_text(in);
    parameter->spelling = read_text(in);
    parameter->type = (shoal_type)read_u32(in);
    parameter->flags = read_u32(in);
    parameter->size = read_size(in);
    parameter->count = read_size(in);
    parameter->offset = read_size(in);
    require(in, parameter->type <= SHOAL_F64 && depth <= SHOAL_MOST_MEMBER_DEPTH);
    parameter->members = read_parameters(in, depth + 1, &parameter->member_count);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static const shoal_parameter_info *const *read_parameters(reader *in, unsigned depth, size_t *count)
{
    const shoal_parameter_info **pointers =
        begin_list(in, sizeof(void *) + sizeof(shoal_parameter_info), count);
    for (size_t i = 0; i < *count; i++) {
        shoal_parameter_info *parameter = (shoal_parameter_info *)(pointers + *count) + i;
        read_parameter(in, depth, parameter);
        pointers[i] = parameter;
    }
    return pointers;
}

static void read_info(reader *in, shoal_kernel_info *info)
{
    info->name = read_text(in);
    info->parameters = read_parameters(in, 0, &info->parameter_count);
}

static void read_kernel(reader *in, shoal_kernel_facts *kernel)
{
    kernel->symbol = read_text(in);
    kernel->file = read_text(in);
    kernel->line = read_u32(in);
    kernel->uses = read_u32(in);
    kernel->max_threads = read_u32(in);
    read_info(in, &kernel->info);
    read_info(in, &kernel->signature);
    kernel->signature.flags = shoal_kernel_flags_of(kernel->uses);
    size_t *variables = begin_list(in, sizeof *variables, &kernel->variable_count);
    for (size_t i = 0; i < kernel->variable_count; i++)
        variables[i] = read_size(in);
    kernel->variables = variables;
}

static void read_translation(reader *in, shoal_translation *translation)
{
    translation->warnings = translation->advice = "";
    translation->text = read_text(in);
    translation->length = strlen(translation->text);
    translation->has_initialiser = read_size(in) != 0;
    shoal_kernel_facts *kernels = begin_list(in, sizeof *kernels, &translation->kernel_count);
    for (size_t i = 0; i < translation->kernel_count; i++)
        read_kernel(in, &kernels[i]);
    translation->kernels = kernels;
    require(in, translation->kernel_count > 0);

    shoal_variable_facts *variables =
        begin_list(in, sizeof *variables, &translation->variable_count);
    for (size_t i = 0; i < translation->variable_count; i++) {
        read_parameter(in, 0, &variables[i].info);
        variables[i].bytes = read_size(in);
        variables[i].symbol = read_text(in);
    }
    translation->variables = variables;
    for (size_t i = 0; i < translation->kernel_count; i++)
        for (size_t j = 0; j < kernels[i].variable_count; j++)
            require(in, kernels[i].variables[j] < translation->variable_count);
}

static void read_modules(reader *in, shoal_shipment *shipment)
{
    shoal_shipped_module *modules = begin_list(in, sizeof *modules, &shipment->module_count);
    for (size_t i = 0; i < shipment->module_count; i++) {
        modules[i].kernel = read_size(in);
        modules[i].level = read_u32(in);
        for (size_t axis = 0; axis < 3; axis++)
            modules[i].block[axis] = read_u32(in);
        modules[i].storage_bytes = read_size(in);
        modules[i].anchor_offset = read_size(in);
        require(in, modules[i].kernel < shipment->translation.kernel_count);
    }
    shipment->modules = modules;
}

/* A back end's parts come in rising order of level. */
static shoal_status choose_part(const shoal_image *image, const shoal_device *device,
                                const struct shoal_image_part **chosen)
{
    const shoal_backend_table *table = device->table;
    uint32_t level = table->level ? table->level(device) : 0;
    const struct shoal_image_part *best = NULL;
    for (unsigned i = 0; i < image->part_count; i++) {
        const struct shoal_image_part *part = &image->parts[i];
        if (part->backend == table->backend && (!best || part->level <= level))
            best = part;
    }
    if (!best || best->absence)
        return shoal_fail(SHOAL_ERROR_UNSUPPORTED, "the image has no code for %s: %s", table->name,
                          best ? best->absence : "it was not among the targets");
    if (best->level > level)
        return shoal_fail(SHOAL_ERROR_UNSUPPORTED,
                          "the image needs a GPU of compute capability %u.%u, and %s has %u.%u",
                          best->level / 10, best->level % 10, device->info.name, level / 10,
                          level % 10);
    *chosen = best;
    return SHOAL_OK;
}

static shoal_status check_features(const shoal_translation *translation, const shoal_device *device)
{
    for (size_t i = 0; i < translation->kernel_count; i++) {
        const shoal_kernel_facts *kernel = &translation->kernels[i];
        bool lacks_warps =
            (kernel->uses & SHOAL_USES_WARPS) && !(device->info.features & SHOAL_FEATURE_WARPS);
        bool lacks_f64 =
            (kernel->uses & SHOAL_USES_F64) && !(device->info.features & SHOAL_FEATURE_F64);
        if (lacks_warps || lacks_f64)
            return shoal_fail(SHOAL_ERROR_UNSUPPORTED, "%s:%u: error: '%s' uses %s, which %s lacks",
                              kernel->file, kernel->line, kernel->info.name,
                              lacks_warps ? "warps of 32 threads" : "double", device->info.name);
    }
    return SHOAL_OK;
}

shoal_status shoal_read_image(const shoal_image *image, const shoal_device *device,
                              shoal_shipment **shipment)
{
    if (image->version != SHOAL_IMAGE_VERSION)
        return shoal_fail(SHOAL_ERROR_UNSUPPORTED,
                          "the image has format %u, and shoal %s reads format %d; use the release "
                          "that wrote it, or a later one",
                          image->version, shoal_version(), SHOAL_IMAGE_VERSION);
    const struct shoal_image_part *part = NULL;
    RETURN_IF_FAILED(choose_part(image, device, &part));
    *shipment = calloc(1, sizeof **shipment);
    if (!*shipment)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory to read an image");
    (*shipment)->part = part;
    reader in = {part->facts, part->facts + part->facts_bytes, *shipment, SHOAL_OK};
    read_translation(&in, &(*shipment)->translation);
    read_modules(&in, *shipment);
    RETURN_IF_FAILED(in.status);
    return check_features(&(*shipment)->translation, device);
}

void shoal_release_shipment(shoal_shipment *shipment)
{
    while (shipment && shipment->allocations) {
        shoal_allocation *next = shipment->allocations->next;
        free(shipment->allocations);
        shipment->allocations = next;
    }
    free(shipment);
}
