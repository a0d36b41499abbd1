/* From a config file to settings. As in cli/arguments.h, what returns false or NULL has said why.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/diagnostics.h"
#include "document.h"
#include "settings.h"

/* The setting that is being read. */
typedef struct reader {
    settings *list;
    const char *folder;
    setting current;
    unsigned traits;
} reader;

static bool refuse(const reader *from, const char *wanted)
{
    fail(EXIT_BAD_INPUT, "%s: \"%s\" needs %s", from->current.file, from->current.key->name,
         wanted);
    return false;
}

/* The shortest text that reads back the same. A whole number is written as one, so that 1e6 is a
 * count. */
static const char *real_text(double value, bool stays_real)
{
    enum { MOST_DIGITS = 17 };
    if (fabs(value) < 0x1p63 && value == (double)(int64_t)value)
        return lasting_text("%.*f", stays_real, value);
    char text[32];
    for (int digits = 1; digits <= MOST_DIGITS; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    return lasting_text("%s", text);
}

static const char *scalar_text(const reader *from, const json_t *value)
{
    if (json_is_string(value))
        return lasting_text("%s", json_string_value(value));
    if (json_is_integer(value))
        return lasting_text("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        return real_text(json_real_value(value), from->traits & KEY_C_LITERAL);
    if (json_is_boolean(value) && (from->traits & KEY_NAMED))
        return json_is_true(value) ? "1" : "0";
    refuse(from, "a string or a number, or a list of them");
    return NULL;
}

static const char *list_text(const reader *from, const json_t *list)
{
    if (from->traits & (KEY_PATH | KEY_PROGRAM)) {
        refuse(from, "one path, not a list");
        return NULL;
    }
    const size_t count = json_array_size(list);
    const char **items = lasting_memory(count * sizeof *items);
    size_t bytes = sizeof "list:";
    for (size_t i = 0; i < count; i++) {
        items[i] = scalar_text(from, json_array_get(list, i));
        if (items[i] == NULL)
            return NULL;
        bytes += strlen(items[i]) + 1;
    }
    char *text = lasting_memory(bytes);
    char *end = stpcpy(text, from->traits & KEY_BUFFER ? "list:" : "");
    const char *separator = from->traits & KEY_BLANKS ? " " : ",";
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i == 0 ? "" : separator), items[i]);
    return text;
}

static void add_text(const reader *from, const char *name, const char *text)
{
    const char *path = text != NULL ? path_in(from->traits, text) : NULL;
    if (path != NULL && *path != '/')
        text = lasting_text("%.*s%s%s", (int)(path - text), text, from->folder, path);
    setting added = from->current;
    added.name = name != NULL ? lasting_text("%s", name) : NULL;
    added.value = name != NULL && text != NULL ? lasting_text("%s=%s", name, text) : text;
    add_setting(from->list, added);
}

static bool add_value(const reader *from, const char *name, const json_t *value)
{
    const char *text = NULL;
    if (!json_is_null(value)) {
        text = json_is_array(value) ? list_text(from, value) : scalar_text(from, value);
        if (text == NULL)
            return false;
    }
    add_text(from, name, text);
    return true;
}

static bool is_comment(const char *key)
{
    return strncmp(key, "comment", strlen("comment")) == 0;
}

static bool add_members(const reader *from, json_t *object)
{
    if (!json_is_object(object))
        return refuse(from, "an object, as {\"NAME\": VALUE}");
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value)
    {
        if (!add_value(from, name, value))
            return false;
    }
    return true;
}

static bool add_key(reader *from, const char *name, json_t *value)
{
    const struct option *key = find_key(from->list->command, name);
    from->current.key = key;
    from->traits = traits_of(key->name);
    if (json_is_null(value))
        return add_value(from, NULL, value);
    if (key->has_arg == no_argument) {
        add_text(from, NULL, json_is_true(value) ? "" : NULL);
        return json_is_boolean(value) || refuse(from, "true or false");
    }
    if (from->traits & KEY_NAMED)
        return add_members(from, value);
    if (!(from->traits & KEY_REPEATS) || !json_is_array(value))
        return add_value(from, NULL, value);
    add_text(from, NULL, NULL); /* an empty list overrides too */
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (!add_value(from, NULL, json_array_get(value, i)))
            return false;
    }
    return true;
}

/* With a NULL section, any command's key would have done. */
static bool refuse_key(const reader *from, const command_syntax *section, const char *key)
{
    nearest search = {.typed = key};
    offer_keys(&search, section != NULL ? section : from->list->form);
    for (const command_syntax *const *each = from->list->all; section == NULL && *each != NULL;
         each++) {
        offer_keys(&search, *each);
        offer_name(&search, (*each)->name);
    }
    if (section == NULL)
        offer_name(&search, "version");
    const char *place = section != NULL ? lasting_text(" in \"%s\"", section->name) : "";
    if (strcmp(key, search.name) == 0)
        fail(EXIT_BAD_INPUT, "%s: \"%s\" needs an object of settings", from->current.file, key);
    else
        fail(EXIT_BAD_INPUT, "%s: unknown key \"%s\"%s; the nearest known one is \"%s\"",
             from->current.file, io_excerpt_of(key, strlen(key)).text, place, search.name);
    return false;
}

/* The keys of other commands' sections are checked too, so that a slip shows at once. */
static bool read_section(reader from, const command_syntax *section, json_t *object)
{
    from.current.rank++;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value)
    {
        const struct option *key = find_key(section, name);
        if (key == NULL && !is_comment(name))
            return refuse_key(&from, section, name);
        if (key != NULL && section == from.list->form && !add_key(&from, name, value))
            return false;
    }
    return true;
}

/* It would pass as the budget of sort, and so do nothing for a kernel. */
static bool means_memory_kind(const char *name, const json_t *value)
{
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    return strcmp(name, "memory") == 0 &&
           (strcmp(text, "shared") == 0 || strcmp(text, "device") == 0);
}

static bool skip_foreign_key(const reader *from, const command_syntax *owner, const char *name)
{
    if (isatty(STDERR_FILENO))
        fail(EXIT_DONE, "%s: leaving out \"%s\", which is for shoal %s", from->current.file, name,
             owner->name);
    return true;
}

static bool read_member(reader *from, const char *name, json_t *value)
{
    if (strcmp(name, "version") == 0 || is_comment(name))
        return true;
    if (means_memory_kind(name, value)) {
        fail(EXIT_BAD_INPUT, "%s: \"memory\" is a size; did you mean \"memory-kind\"?",
             from->current.file);
        return false;
    }
    const command_syntax *const *all = from->list->all;
    for (size_t i = 0; json_is_object(value) && all[i] != NULL; i++) {
        if (strcmp(name, all[i]->name) == 0)
            return read_section(*from, all[i], value);
    }
    if (find_key(from->list->form, name) != NULL)
        return add_key(from, name, value);
    for (size_t i = 0; all[i] != NULL; i++) {
        if (find_key(all[i], name) != NULL)
            return skip_foreign_key(from, all[i], name);
    }
    return refuse_key(from, NULL, name);
}

int read_config(settings *list, const char *path, size_t rank)
{
    json_t *document = NULL;
    int code = load_document(path, &document);
    reader from = {list, folder_of_document(path), .current = {.file = path, .rank = rank}};
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(document, name, value)
    {
        if (code == EXIT_DONE && !read_member(&from, name, value))
            code = EXIT_BAD_INPUT;
    }
    json_decref(document);
    return code;
}
