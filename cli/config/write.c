/* From a kernel's request to a config file. */
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/diagnostics.h"
#include "cli/kernel/request.h"
#include "cli/output_file.h"
#include "config.h"
#include "document.h"
#include "settings.h"

typedef struct writer {
    json_t *document;
    const char *folder;
    bool has_failed;
} writer;

/* Absolute, without links, and with a slash at its end; NULL if it doesn't exist. */
static const char *real_folder(const char *folder)
{
    char real[PATH_MAX];
    if (realpath(*folder != '\0' ? folder : ".", real) == NULL)
        return NULL;
    return lasting_text("%s%s", real, strcmp(real, "/") == 0 ? "" : "/");
}

/* A path from the working folder, as seen from `folder`. */
static const char *path_from(const char *folder, const char *path)
{
    if (*path == '/' || *folder == '\0')
        return path;
    const char *slash = strrchr(path, '/');
    const char *name = slash != NULL ? slash + 1 : path;
    const char *to = real_folder(lasting_text("%.*s", (int)(name - path), path));
    const char *from = real_folder(folder);
    if (from == NULL || to == NULL)
        return path;
    size_t common = 0;
    for (size_t i = 0; from[i] != '\0' && from[i] == to[i]; i++)
        common = from[i] == '/' ? i + 1 : common;
    const char *result = lasting_text("%s%s", to + common, name);
    for (from += common; *from != '\0'; from++)
        result = *from == '/' ? lasting_text("../%s", result) : result;
    return *result != '\0' ? result : ".";
}

/* A number if it reads back as the same text. */
static json_t *value_of(const writer *to, const char *key, const char *text)
{
    const unsigned traits = traits_of(key);
    const char *path = path_in(traits, text);
    if (path != NULL) {
        const char *moved = path_from(to->folder, path);
        const bool needs_slash = (traits & KEY_PROGRAM) && strchr(moved, '/') == NULL;
        return json_string(
            lasting_text("%.*s%s%s", (int)(path - text), text, needs_slash ? "./" : "", moved));
    }
    const long long number = strtoll(text, NULL, 10);
    return strcmp(lasting_text("%lld", number), text) == 0 ? json_integer(number)
                                                           : json_string(text);
}

static void put(writer *to, json_t *object, const char *key, json_t *value)
{
    to->has_failed |= json_object_set_new(object, key, value) != 0;
}

/* Takes the value over, unless it isn't wanted: then the key is removed. */
static void set(writer *to, const char *key, bool is_wanted, json_t *value)
{
    if (is_wanted) {
        put(to, to->document, key, value);
    } else {
        json_decref(value);
        (void)json_object_del(to->document, key);
    }
}

static void set_text(writer *to, const char *key, const char *text)
{
    set(to, key, text != NULL, text != NULL ? value_of(to, key, text) : NULL);
}

static void set_count(writer *to, const char *key, bool is_wanted, uint64_t count)
{
    set_text(to, key, is_wanted ? lasting_text("%" PRIu64, count) : NULL);
}

static void set_sizes(writer *to, const char *key, const uint32_t sizes[3])
{
    if (sizes[1] <= 1 && sizes[2] <= 1)
        set_count(to, key, sizes[0] != 0, sizes[0]);
    else
        set_text(to, key,
                 lasting_text(sizes[2] > 1 ? "%u,%u,%u" : "%u,%u", sizes[0],
                              sizes[1] > 1 ? sizes[1] : 1, sizes[2]));
}

static void set_list(writer *to, const char *key, const char *const *words)
{
    json_t *list = json_array();
    for (size_t i = 0; words[i] != NULL; i++)
        to->has_failed |= json_array_append_new(list, value_of(to, key, words[i])) != 0;
    set(to, key, words[0] != NULL, list);
}

static void set_members(writer *to, const char *key, const char *const *words)
{
    json_t *object = json_object();
    for (size_t i = 0; words[i] != NULL; i++) {
        const char *sign = strchrnul(words[i], '=');
        put(to, object, lasting_text("%.*s", (int)(sign - words[i]), words[i]),
            value_of(to, key, *sign == '=' ? sign + 1 : "1"));
    }
    set(to, key, words[0] != NULL, object);
}

static void set_request(writer *to, const kernel_request *request)
{
    set_count(to, "version", true, CONFIG_VERSION);
    set_text(to, KEY_KERNEL_FILE, request->path);
    set_text(to, "kernel", request->kernel);
    set_text(to, "device", request->device);
    set_count(to, "items", request->has_items, request->size.items);
    const bool has_grid = !request->has_items && !(request->size.flags & SHOAL_LAUNCH_ANY_GRID);
    set_sizes(to, "grid", has_grid ? request->size.grid : (uint32_t[3]){0});
    set_sizes(to, "block", request->size.block);
    set_count(to, "shared", request->size.shared_bytes != 0, request->size.shared_bytes);
    if (request->memory_kind == SHOAL_MEMORY_SHARED)
        set_text(to, "memory-kind", "shared");
    else if (json_object_get(to->document, "memory-kind") != NULL)
        set_text(to, "memory-kind", "device");
    set_members(to, "define", request->definitions.words);
    set_list(to, "include", request->include_folders.words);
    set_text(to, "compiler", request->compiler);
    set_list(to, "compiler-flags", request->compiler_flags);
    set_count(to, "seed", request->seed != 1, request->seed);
    set_members(to, KEY_ARGUMENTS, request->values.words);
}

static int load_or_start(const char *path, json_t **document)
{
    struct stat file;
    if (strcmp(path, "-") == 0 || stat(path, &file) != 0 || !S_ISREG(file.st_mode) ||
        file.st_size == 0) {
        *document = json_object();
        return EXIT_DONE;
    }
    const int code = load_document(path, document);
    return code == EXIT_DONE
               ? code
               : fail(EXIT_BAD_INPUT, "%s: is no config, so it is not replaced", path);
}

int check_config_target(const char *path)
{
    json_t *document = NULL;
    const int code = load_or_start(path, &document);
    json_decref(document);
    return code == EXIT_DONE ? probe_output(path) : code;
}

int write_config(const char *path, const kernel_request *request)
{
    guard_json_memory();
    writer to = {.folder = folder_of_document(path)};
    const int code = load_or_start(path, &to.document);
    if (code != EXIT_DONE)
        return code;
    set_request(&to, request);
    char *text =
        to.has_failed ? NULL : json_dumps(to.document, JSON_INDENT(2) | JSON_PRESERVE_ORDER);
    json_decref(to.document);
    if (text == NULL)
        return fail(EXIT_BAD_INPUT, "%s: a setting isn't UTF-8 text, which JSON needs", path);
    const char *lines = lasting_text("%s\n", text);
    free(text);
    return save_bytes(path, lines, strlen(lines));
}
