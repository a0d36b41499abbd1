/* The system compiler: finding it, and running it without a shell. */
#ifndef SHOAL_DEVICE_CPU_COMPILER_H
#define SHOAL_DEVICE_CPU_COMPILER_H

#include <limits.h>

#include <shoal/base.h>

#include "store/hash.h"

typedef struct shoal_compiler {
    char path[PATH_MAX];
    bool is_cxx;
    bool contracts;     /* the caller's to set: a * b + c may round once */
    char *const *flags; /* the caller's too: NULL, or a list that outlasts this */
    bool debugs;        /* and this: SHOAL_BUILD_DEBUG */
    /* For an image: flags in place of this processor's, and whether to stop before linking. */
    const char *const *machine_flags;
    bool only_compiles;
    uint64_t stamp[3]; /* its file's size and time, which tell one version from another */
} shoal_compiler;

/* The one `named`, unless that is NULL or empty; else SHOAL_COMPILER, or the first C++ compiler on
 * the PATH, or the first C one. Starts no process. */
shoal_status shoal_find_compiler(const char *named, shoal_compiler *compiler);

/* A guess, since asking would cost a process. */
bool shoal_seems_gcc(const shoal_compiler *compiler);

/* Adds all that decides its output, besides the text. */
void shoal_hash_compiler(shoal_hash *hash, const shoal_compiler *compiler);

/* As shoal_make_work_folder, with a message. */
shoal_status shoal_make_compiler_folder(char folder[PATH_MAX]);

/* Compiles `text` to a shared object in `folder`, and gives its path. `*warnings` is for the caller
 * to free. Fails with SHOAL_ERROR_COMPILE and the compiler's messages. */
shoal_status shoal_compile(const shoal_compiler *compiler, const char *text, const char *folder,
                           char object[PATH_MAX], char **warnings);

#endif
