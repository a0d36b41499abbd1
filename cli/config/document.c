#include "document.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/diagnostics.h"
#include "io/input.h"
#include "settings.h"

enum { MOST_BYTES = 1 << 20 };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static void *allocate_or_exit(size_t bytes)
{
    void *block = malloc(bytes);
    if (block == NULL)
        exit(fail(EXIT_SYSTEM, "out of memory"));
    return block;
}

void guard_json_memory(void)
{
    json_set_alloc_funcs(allocate_or_exit, free);
}

static const char *advice_on(const json_error_t *error, const io_bytes *bytes)
{
    if (json_error_code(error) == json_error_numeric_overflow)
        return "; put the number in quotes";
    if (json_error_code(error) == json_error_invalid_utf8 || strlen(bytes->data) < bytes->size)
        return "; save the file as UTF-8";
    if (strstr(error->text, "near '/'") != NULL || strstr(error->text, "near '#'") != NULL)
        return "; JSON has no comments, but any key that starts with \"comment\" is ignored";
    if (strstr(error->text, "expected near '}'") != NULL ||
        strstr(error->text, "token near ']'") != NULL)
        return "; JSON allows no comma after the last item";
    return "";
}

static int parse(const char *path, const io_bytes *bytes, json_t **document)
{
    if (bytes->size > MOST_BYTES)
        return fail(EXIT_BAD_INPUT, "%s: is over 1 MiB, too large for a config", path);
    const size_t mark = strlen(BYTE_ORDER_MARK);
    const size_t start = strncmp(bytes->data, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    json_error_t error;
    *document =
        json_loadb(bytes->data + start, bytes->size - start, JSON_REJECT_DUPLICATES, &error);
    if (*document == NULL)
        return fail(EXIT_BAD_INPUT, "%s:%d:%d: %s%s", path, error.line, error.column, error.text,
                    advice_on(&error, bytes));
    if (!json_is_object(*document))
        return fail(EXIT_BAD_INPUT, "%s: a config is one object, such as {\"device\": \"cpu\"}",
                    path);
    const json_t *version = json_object_get(*document, "version");
    if (json_number_value(version) > CONFIG_VERSION)
        return fail(EXIT_BAD_INPUT, "%s: is of version %g, which needs a later shoal than %s", path,
                    json_number_value(version), shoal_version());
    if (version != NULL && json_number_value(version) != CONFIG_VERSION)
        return fail(EXIT_BAD_INPUT, "%s: \"version\" must be the number %d", path, CONFIG_VERSION);
    return EXIT_DONE;
}

int load_document(const char *path, json_t **document)
{
    guard_json_memory();
    *document = NULL;
    io_error error;
    io_input input;
    io_bytes bytes;
    if (!io_input_open(&input, path, &error))
        return fail_io(&error);
    const bool is_read = io_input_take(&input, MOST_BYTES + 1, &bytes, &error);
    io_input_close(&input);
    if (!is_read)
        return fail_io(&error);
    const int code = parse(input.name, &bytes, document);
    free(bytes.data);
    if (code != EXIT_DONE) {
        json_decref(*document);
        *document = NULL;
    }
    return code;
}

const char *folder_of_document(const char *path)
{
    /* A pipe, such as the shell's <(...), has no folder of its own. */
    struct stat file;
    const char *slash = strrchr(path, '/');
    if (slash == NULL || strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
        strcmp(path, "/dev/stdin") == 0 || (stat(path, &file) == 0 && !S_ISREG(file.st_mode)))
        return "";
    return lasting_text("%.*s", (int)(slash + 1 - path), path);
}
