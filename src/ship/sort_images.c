/* A step of the build: writes the PTX of the device sorts, at their default parameters, as the C
 * file that its argument names. Without a usable NVRTC it says so and writes none. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device/cuda/nvrtc.h"
#include "device_sort/programs.h"
#include "pool/pool.h"
#include "ship/emit.h"

enum { MOST_RECIPES = 64, NAME_BYTES = 48, WIDEST_WORD = 16 };

typedef struct recipe_list {
    shoal_sort_recipe recipes[MOST_RECIPES];
    shoal_emission emissions[MOST_RECIPES];
    shoal_status outcomes[MOST_RECIPES];
    size_t count;
} recipe_list;

/* What every NVIDIA GPU has. */
static const shoal_device_info any_gpu = {.backend = SHOAL_BACKEND_CUDA,
                                          .kind = SHOAL_DEVICE_GPU,
                                          .max_block_memory = 48 << 10,
                                          .max_block_threads = 1024,
                                          .max_block = {1024, 1024, 64}};

static void add(recipe_list *list, shoal_sort_recipe recipe)
{
    for (size_t i = 0; i < list->count; i++)
        if (memcmp(&list->recipes[i], &recipe, sizeof recipe) == 0)
            return;
    list->recipes[list->count++] = recipe;
}

static void add_class(recipe_list *list, shoal_sort_class kind)
{
    shoal_sort_parameters defaults = shoal_default_sort_parameters(&any_gpu, kind);
    for (size_t bytes = sizeof(uint32_t); bytes <= WIDEST_WORD; bytes *= 2) {
        add(list, shoal_bitonic_recipe(&defaults, bytes));
        if (bytes <= sizeof(uint64_t))
            add(list, shoal_radix_recipe(&any_gpu, defaults, kind, bytes));
    }
}

static shoal_status put_image(shoal_emission *emission, const shoal_sort_recipe *recipe,
                              size_t number)
{
    char name[NAME_BYTES];
    (void)snprintf(name, sizeof name, "shoal_sort_image_%zu", number);
    char *text = shoal_sort_program_text(recipe);
    if (!text)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory");
    emission->source = (shoal_source){.text = text, .length = strlen(text)};
    emission->options = (shoal_emit_options){.targets = SHOAL_EMIT_CUDA, .name = name};
    shoal_status status = shoal_put_image(emission);
    free(text);
    return status;
}

static void compile_recipe(void *context, size_t index, unsigned worker)
{
    (void)worker;
    recipe_list *list = context;
    shoal_emission *emission = &list->emissions[index];
    emission->wants_one_ptx = true;
    list->outcomes[index] =
        shoal_close_stream(&emission->text, put_image(emission, &list->recipes[index], index));
    if (list->outcomes[index] != SHOAL_OK)
        (void)fprintf(stderr, "The sorts get no PTX: %s\n", shoal_last_error());
}

static shoal_status put_images(shoal_stream *out, recipe_list *list)
{
    shoal_put_preamble(out);
    if (shoal_load_nvrtc() != SHOAL_OK) {
        printf("The sorts get no PTX: %s\n", shoal_last_error());
        list->count = 0;
    }
    shoal_parallel_for(shoal_default_threads(), list->count, compile_recipe, list);
    for (size_t i = 0; i < list->count; i++) {
        RETURN_IF_FAILED(list->outcomes[i]);
        shoal_add(out, "%s", list->emissions[i].text.bytes);
    }
    shoal_add(out, "\n#include \"device_sort/programs.h\"\n\n"
                   "const shoal_sort_image shoal_sort_images[] = {\n");
    for (size_t i = 0; i < list->count; i++) {
        uint32_t fields[sizeof(shoal_sort_recipe) / sizeof(uint32_t)];
        memcpy(fields, &list->recipes[i], sizeof fields);
        shoal_add(out, "{&shoal_sort_image_%zu, {", i);
        for (size_t j = 0; j < sizeof fields / sizeof *fields; j++)
            shoal_add(out, "%u,", fields[j]);
        shoal_add(out, "}},\n");
    }
    shoal_add(out, "{NULL, {0}}};\n");
    return SHOAL_OK;
}

int main(int count, char **arguments)
{
    static recipe_list list;
    add(&list, SHOAL_MOVES_RECIPE);
    for (size_t key_bytes = 1; key_bytes <= sizeof(uint64_t); key_bytes *= 2) {
        add_class(&list, (shoal_sort_class){key_bytes, false});
        add_class(&list, (shoal_sort_class){key_bytes, true});
    }
    static shoal_stream text;
    if (shoal_close_stream(&text, put_images(&text, &list)) != SHOAL_OK) {
        (void)fputs("To build without it, give CMake -DSHOAL_EMBED_PTX=OFF\n", stderr);
        return EXIT_FAILURE;
    }
    FILE *file = count == 2 ? fopen(arguments[1], "w") : NULL;
    bool is_written = file && fputs(text.bytes, file) >= 0;
    if (file && fclose(file) == 0 && is_written)
        return EXIT_SUCCESS;
    perror("can't write the sorts' PTX");
    return EXIT_FAILURE;
}
