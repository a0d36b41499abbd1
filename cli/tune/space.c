#include "space.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/diagnostics.h"

enum { LARGEST_NEAR_FACTOR = 8, WARP_THREADS = 32 };

static const char *const setting_names[SETS_MACRO] = {"block", "grid", "memory"};

static const char *memory_name(shoal_memory_kind kind)
{
    return kind == SHOAL_MEMORY_SHARED ? "shared" : "device";
}

const setting *find_setting(const search_space *space, setting_kind kind)
{
    for (size_t i = 0; i < space->count; i++) {
        if (space->settings[i].kind == kind)
            return &space->settings[i];
    }
    return NULL;
}

void spell_sizes(const uint32_t sizes[3], char between, char text[VALUE_BYTES])
{
    const size_t axes = sizes[2] > 1 ? 3 : sizes[1] > 1 ? 2 : sizes[0] > 0;
    text[0] = '\0';
    for (size_t axis = 0, used = 0; axis < axes; axis++, used = strlen(text))
        (void)snprintf(text + used, VALUE_BYTES - used, "%.*s%u", axis > 0, &between, sizes[axis]);
}

/* A value that is there already is left out. False if there is no room. */
static bool add_value(setting *one, const char *value)
{
    char word[2 * VALUE_BYTES];
    const int length = snprintf(word, sizeof word, "%s=%s", one->name, value);
    for (size_t i = 0; i < one->count; i++) {
        if (strcmp(one->words[i], word) == 0)
            return true;
    }
    if (one->count == MOST_VALUES || length >= VALUE_BYTES)
        return false;
    memcpy(one->words[one->count++], word, (size_t)length + 1);
    return true;
}

static bool add_sizes(setting *one, const uint32_t sizes[3])
{
    char text[VALUE_BYTES];
    spell_sizes(sizes, 'x', text);
    if (one->count < MOST_VALUES)
        memcpy(one->sizes[one->count], sizes, sizeof one->sizes[0]);
    return add_value(one, text);
}

static bool parse_sizes(const setting *one, char *text, uint32_t sizes[3])
{
    const char *option = one->kind == SETS_BLOCK ? "--sweep block" : "--sweep grid";
    for (size_t axis = 0; axis < 3; axis++) {
        uint64_t size = 1;
        if (text != NULL && !parse_count(option, strsep(&text, "x"), 1, UINT32_MAX, &size))
            return false;
        sizes[axis] = (uint32_t)size;
    }
    if (text != NULL)
        fail_usage("%s: a value has one to three sizes, as 256 or 16x16", option);
    return text == NULL;
}

static int read_value(setting *one, char *text)
{
    uint32_t sizes[3];
    if (is_size(one) && !parse_sizes(one, text, sizes))
        return EXIT_BAD_INPUT;
    if (one->kind == SETS_MEMORY && strcmp(text, "device") != 0 && strcmp(text, "shared") != 0)
        return fail_usage("--sweep memory needs device or shared, not '%s'", text);
    if (*text == '\0')
        return fail_usage("--sweep %s has an empty value", one->name);
    if (is_size(one) ? add_sizes(one, sizes) : add_value(one, text))
        return EXIT_DONE;
    return fail_usage("--sweep %s may have %d values, and NAME=VALUE %d bytes", one->name,
                      MOST_VALUES, VALUE_BYTES - 1);
}

static bool is_in_name(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static bool is_identifier(const char *name)
{
    size_t length = 0;
    while (is_in_name(name[length]))
        length++;
    return length > 0 && name[length] == '\0' && !isdigit((unsigned char)*name);
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)) != NULL; at++) {
        if ((at == text || !is_in_name(at[-1])) && !is_in_name(at[strlen(word)]))
            return true;
    }
    return false;
}

/* False if the file surely can't use the macro, or with `needs_proof` if no directive names it.
 * Errors in reading the file show when it is built. */
static bool may_use(const char *path, const char *macro, bool needs_proof)
{
    FILE *file = fopen(path, "re");
    bool may = file == NULL;
    char *line = NULL;
    size_t capacity = 0;
    while (!may && getline(&line, &capacity, file) >= 0) {
        const bool is_directive = line[strspn(line, " \t")] == '#';
        may = has_word(line, macro) ? is_directive || !needs_proof
                                    : is_directive && !needs_proof && has_word(line, "include");
    }
    free(line);
    if (file != NULL) {
        may |= ferror(file) != 0;
        (void)fclose(file);
    }
    return may;
}

/* A mistyped name would else be swept as a macro that changes nothing. */
static int check_macro(const kernel_request *launch, const char *name)
{
    const char *meant = NULL;
    for (size_t kind = 0; kind < SETS_MACRO; kind++)
        meant = resembles(name, setting_names[kind]) ? setting_names[kind] : meant;
    if (is_identifier(name)) {
        bool is_used = may_use(launch->path, name, meant != NULL && islower((unsigned char)*name));
        for (size_t i = 0; i < launch->definitions.count; i++)
            is_used |= has_word(launch->definitions.words[i], name);
        if (is_used)
            return EXIT_DONE;
    }
    if (meant != NULL)
        return fail_usage("--sweep: unknown setting '%s'; did you mean '%s'?", name, meant);
    return fail_usage("--sweep: '%s' is not block, grid or memory, nor a macro that %s uses", name,
                      launch->path);
}

static setting *add_setting(search_space *space, const char *name)
{
    setting *one = &space->settings[space->count++];
    (void)snprintf(one->name, sizeof one->name, "%s", name);
    while (one->kind < SETS_MACRO && strcmp(name, setting_names[one->kind]) != 0)
        one->kind++;
    return one;
}

static int read_sweep(search_space *space, char *values)
{
    const char *name = strsep(&values, "=");
    name = strcmp(name, "memory-kind") == 0 ? setting_names[SETS_MEMORY] : name;
    for (size_t i = 0; i < space->count; i++) {
        if (strcmp(space->settings[i].name, name) == 0)
            return fail_usage("--sweep names %s more than once", name);
    }
    if (space->count == SHOAL_MAX_SWEEPS || strlen(name) >= sizeof space->settings[0].name)
        return fail_usage("there may be %d sweeps, with names of %zu bytes", SHOAL_MAX_SWEEPS,
                          sizeof space->settings[0].name - 1);
    setting *one = add_setting(space, name);
    const kernel_request *launch = &space->request->launch;
    if (one->kind == SETS_GRID && launch->has_items)
        return fail_usage("with --items the grid follows from the block, so it can't be swept");
    int code = one->kind == SETS_MACRO ? check_macro(launch, name) : EXIT_DONE;
    one->has_usual_values = values == NULL || *values == '\0';
    if (code == EXIT_DONE && one->has_usual_values && one->kind == SETS_MACRO)
        return fail_usage("--sweep %s needs values, as in %s=4,8,16", name, name);
    while (code == EXIT_DONE && !one->has_usual_values && values != NULL)
        code = read_value(one, strsep(&values, ","));
    return code;
}

int read_sweeps(search_space *space, const tune_request *request)
{
    space->request = request;
    int code = EXIT_DONE;
    for (size_t i = 0; i < request->sweeps.count && code == EXIT_DONE; i++) {
        char *copy = strdup(request->sweeps.words[i]);
        code = copy != NULL ? read_sweep(space, copy) : fail(EXIT_SYSTEM, "out of memory");
        free(copy);
    }
    return code;
}

static bool is_flat(const uint32_t sizes[3])
{
    return sizes[1] <= 1 && sizes[2] <= 1;
}

static int compare_sizes(const void *left, const void *right)
{
    const int64_t a = *(const int64_t *)left;
    const int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* In rising order, up to `most`. */
static void add_flat_sizes(setting *one, int64_t *sizes, size_t count, int64_t most)
{
    qsort(sizes, count, sizeof *sizes, compare_sizes);
    for (size_t i = 0; i < count; i++) {
        if (sizes[i] > 0 && sizes[i] <= most)
            add_sizes(one, (uint32_t[3]){(uint32_t)sizes[i], 1, 1});
    }
}

static void add_usual_blocks(setting *one, const shoal_launch_size *size, device_facts device)
{
    const uint32_t *given = size->block;
    /* Memory sized at launch is most often sized for the block. */
    const int64_t most = size->shared_bytes > 0 && given[0] > 0
                             ? (int64_t)given[0] * given[1] * given[2]
                             : device.max_block_threads;
    if (is_flat(given)) {
        device.blocks[device.block_count++] = given[0];
        add_flat_sizes(one, device.blocks, device.block_count, most);
        return;
    }
    for (uint32_t x = WARP_THREADS / 4; x <= 4 * WARP_THREADS; x *= 2) {
        for (uint32_t y = 2; y <= WARP_THREADS / 2; y *= 2) {
            if (x * y >= WARP_THREADS && (int64_t)x * y * given[2] <= most)
                add_sizes(one, (uint32_t[3]){x, y, given[2]});
        }
    }
    add_sizes(one, given);
}

/* Those near a given grid keep its threads when the block changes. */
static void add_usual_grids(setting *one, const shoal_launch_size *size, device_facts device)
{
    const bool is_given = (size->flags & SHOAL_LAUNCH_ANY_GRID) == 0;
    for (int64_t factor = 1; is_given && factor <= LARGEST_NEAR_FACTOR; factor *= 2) {
        device.grids[device.grid_count++] = size->grid[0] * factor;
        device.grids[device.grid_count++] = (size->grid[0] + factor - 1) / factor;
    }
    if (is_flat(size->grid))
        add_flat_sizes(one, device.grids, device.grid_count, UINT32_MAX);
    else
        add_sizes(one, size->grid);
}

static void add_open_settings(search_space *space, const device_facts *device)
{
    const kernel_request *launch = &space->request->launch;
    const bool has_block = launch->size.block[0] > 0;
    const bool has_grid = (launch->size.flags & SHOAL_LAUNCH_ANY_GRID) == 0;
    const bool can_change_grid = !launch->has_items && is_flat(launch->size.grid);
    const bool is_open[SETS_MACRO] = {
        [SETS_BLOCK] = !has_block || has_grid,
        [SETS_GRID] = can_change_grid && (!has_grid || has_block),
        [SETS_MEMORY] = device->has_two_memories && !space->request->has_memory_kind,
    };
    for (size_t kind = 0; kind < SETS_MACRO; kind++) {
        if (is_open[kind])
            add_setting(space, setting_names[kind])->has_usual_values = true;
    }
}

void complete_space(search_space *space, const device_facts *device)
{
    if (space->count == 0)
        add_open_settings(space, device);
    for (size_t i = 0; i < space->count; i++) {
        setting *one = &space->settings[i];
        if (!one->has_usual_values)
            continue;
        if (one->kind == SETS_BLOCK) {
            add_usual_blocks(one, &space->request->launch.size, *device);
        } else if (one->kind == SETS_GRID) {
            add_usual_grids(one, &space->request->launch.size, *device);
        } else {
            add_value(one, memory_name(SHOAL_MEMORY_DEVICE));
            add_value(one, memory_name(SHOAL_MEMORY_SHARED));
        }
    }
}

static bool defines(const char *definition, const setting *one)
{
    return one->kind == SETS_MACRO && strcspn(definition, "=") == strlen(one->name) &&
           strncmp(definition, one->name, strlen(one->name)) == 0;
}

void spell_given(const search_space *space, const setting *one, char text[VALUE_BYTES])
{
    const kernel_request *launch = &space->request->launch;
    const char *value = one->kind == SETS_MEMORY ? memory_name(launch->memory_kind) : "";
    for (const char **word = launch->definitions.words; *word != NULL; word++) {
        if (defines(*word, one))
            value = strchr(*word, '=') != NULL ? strchr(*word, '=') + 1 : "1";
    }
    (void)snprintf(text, VALUE_BYTES, "%s", value);
    if (is_size(one))
        spell_sizes(one->kind == SETS_BLOCK ? launch->size.block : launch->size.grid, 'x', text);
}

static const uint32_t *sizes_of(const setting *one, int64_t value)
{
    static const uint32_t open_block[3] = {0, 0, 0};
    static const uint32_t one_block[3] = {1, 1, 1};
    if (value != UNTUNED)
        return one->sizes[value];
    return one->kind == SETS_BLOCK ? open_block : one_block;
}

void spell_choice(const search_space *space, const setting *one, int64_t value,
                  char text[VALUE_BYTES])
{
    if (value == AS_GIVEN)
        spell_given(space, one, text);
    else if (is_size(one))
        spell_sizes(sizes_of(one, value), 'x', text);
    else
        (void)snprintf(text, VALUE_BYTES, "%s", value_of_setting(one, value));
}

void choose_launch(const search_space *space, const int64_t *choice, kernel_request *launch)
{
    launch->size = space->request->launch.size;
    launch->size.flags = 0;
    launch->memory_kind = space->request->launch.memory_kind;
    for (size_t i = 0; i < space->count; i++) {
        const setting *one = &space->settings[i];
        if (choice[i] == AS_GIVEN || one->kind == SETS_MACRO)
            continue;
        if (one->kind == SETS_MEMORY)
            launch->memory_kind = strcmp(value_of_setting(one, choice[i]), "shared") == 0
                                      ? SHOAL_MEMORY_SHARED
                                      : SHOAL_MEMORY_DEVICE;
        else
            memcpy(one->kind == SETS_BLOCK ? launch->size.block : launch->size.grid,
                   sizes_of(one, choice[i]), sizeof one->sizes[0]);
    }
}

int make_request(const search_space *space, const int64_t *choice, kernel_request *made)
{
    const word_list *given = &space->request->launch.definitions;
    *made = space->request->launch;
    choose_launch(space, choice, made);
    word_list *list = &made->definitions;
    *list = (word_list){calloc(given->count + space->count + 1, sizeof(char *)), 0};
    if (list->words == NULL)
        return fail(EXIT_SYSTEM, "out of memory");
    for (size_t i = 0; i < given->count; i++) {
        bool is_replaced = false;
        for (size_t j = 0; j < space->count; j++)
            is_replaced |= choice[j] != AS_GIVEN && defines(given->words[i], &space->settings[j]);
        if (!is_replaced)
            list->words[list->count++] = given->words[i];
    }
    for (size_t i = 0; i < space->count; i++) {
        if (choice[i] != AS_GIVEN && space->settings[i].kind == SETS_MACRO)
            list->words[list->count++] = space->settings[i].words[choice[i]];
    }
    return EXIT_DONE;
}

bool have_same_macros(const search_space *space, const int64_t *choice, const int64_t *other)
{
    for (size_t i = 0; i < space->count; i++) {
        if (space->settings[i].kind == SETS_MACRO && choice[i] != other[i])
            return false;
    }
    return true;
}
