/* Reading the source, and finding its headers. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "lang/preprocess.h"

extern const char shoal_assert_prelude[], shoal_common_prelude[], shoal_constants_prelude[],
    shoal_intrinsics_prelude[], shoal_ring_prelude[], shoal_split_prelude[];

static const struct {
    const char *name;
    const char *text;
} built_in_headers[] = {
    {"assert.h", shoal_assert_prelude},
    {"cassert", shoal_assert_prelude},
    {"shoal/constants.h", shoal_constants_prelude},
    {"shoal/intrinsics.h", shoal_intrinsics_prelude},
    {"shoal/ring.h", shoal_ring_prelude},
    {"shoal/split.h", shoal_split_prelude},
};

/* Every kernel already has what it can use of these. */
static const char *const empty_headers[] = {
    "stdint.h",
    "stddef.h",
    "stdbool.h",
    "stdio.h",
    "stdlib.h",
    "inttypes.h",
    "limits.h",
    "float.h",
    "math.h",
    "string.h",
    "cstdint",
    "cstddef",
    "cstdio",
    "cstdlib",
    "climits",
    "cfloat",
    "cmath",
    "cstring",
    "cuda.h",
    "cuda_runtime.h",
    "device_launch_parameters.h",
    "shoal/shoal.h",
    "kernel_operator.h",
    "simt_api/device_atomic_functions.h",
};

static lang_file built_in_file(const char *name, const char *text)
{
    return (lang_file){name, text, strlen(text), .is_built_in = true};
}

lang_file shoal_lang_common_prelude(void)
{
    return built_in_file("shoal/common.h", shoal_common_prelude);
}

/* Returns an errno value. The size that stat gives is only a hint: a pipe has none. */
static int read_up_to(const char *path, char *bytes, size_t room, size_t *length)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    int error = 0;
    for (ssize_t got = 1; got != 0 && !error && *length < room;) {
        got = read(descriptor, bytes + *length, room - *length);
        if (got > 0)
            *length += (size_t)got;
        else if (got < 0 && errno != EINTR)
            error = errno;
    }
    close(descriptor);
    return error;
}

static lang_file read_file(lang_context *context, const lang_token *place, const char *path,
                           const struct stat *facts)
{
    size_t most = S_ISREG(facts->st_mode) ? min_size((size_t)facts->st_size, MOST_FILE_BYTES)
                                          : MOST_FILE_BYTES;
    char *bytes = shoal_lang_allocate(context, most + 1);
    lang_file file = {path, bytes, 0, facts->st_dev, facts->st_ino, false};
    int error = read_up_to(path, bytes, most + 1, &file.length);
    if (error || file.length > most)
        REFUSE(context, place, "can't read %s: %s", path, strerror(error ? error : EFBIG));
    return file;
}

lang_file shoal_lang_main_file(lang_context *context)
{
    const shoal_source *source = context->source;
    const char *name = source->file_name ? source->file_name : "<source>";
    name = shoal_lang_copy(context, name, strlen(name));
    if (source->text)
        return (lang_file){name, source->text, .length = source->length};
    struct stat facts;
    if (stat(name, &facts) != 0)
        REFUSE(context, NULL, "can't read %s: %s", name, strerror(errno));
    return read_file(context, NULL, name, &facts);
}

/* Leaves `file` alone unless the folder has a regular file of that name. */
static void look_in(lang_context *context, const lang_token *place, const char *folder,
                    size_t folder_length, const char *name, lang_file *file)
{
    enum { STEPS_A_LOOK = 256 };
    spend(context, STEPS_A_LOOK);
    if (context->source->includes_no_files)
        return;
    lang_text path = {0};
    if (name[0] != '/' && folder_length) {
        shoal_lang_append(context, &path, folder, folder_length);
        shoal_lang_append(context, &path, "/", folder[folder_length - 1] != '/');
    }
    shoal_lang_append(context, &path, name, strlen(name));
    struct stat facts;
    if (stat(path.bytes, &facts) == 0 && S_ISREG(facts.st_mode))
        *file = read_file(context, place, path.bytes, &facts);
}

lang_file shoal_lang_find_header(lang_context *context, const lang_token *place, const char *name,
                                 const lang_file *includer)
{
    lang_file file = {0};
    if (includer) {
        const char *slash = strrchr(includer->path, '/');
        size_t folder_length = slash ? (size_t)(slash + 1 - includer->path) : 0;
        look_in(context, place, includer->path, folder_length, name, &file);
    }
    /* Ours come before the -I folders, which may hold the host's headers of the same names. */
    for (size_t i = 0; !file.path && i < COUNT_OF(built_in_headers); i++)
        if (strcmp(name, built_in_headers[i].name) == 0)
            file = built_in_file(built_in_headers[i].name, built_in_headers[i].text);
    for (size_t i = 0; !file.path && i < COUNT_OF(empty_headers); i++)
        if (strcmp(name, empty_headers[i]) == 0)
            file = built_in_file(empty_headers[i], "");
    for (const char *const *folder = context->source->include_folders;
         !file.path && folder && *folder; folder++)
        look_in(context, place, *folder, strlen(*folder), name, &file);
    if (!file.path)
        REFUSE(context, place,
               "can't find the header %s; name its folder with -I (a kernel can't use the "
               "system's headers)",
               name);
    return file;
}
