/* A new working folder for a case, which is also its home and holds its cache. */
#ifndef TESTS_SUPPORT_HOME_H
#define TESTS_SUPPORT_HOME_H

#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/testing.h"

static char home[PATH_MAX];

static inline int enter_new_home(void **state)
{
    (void)state;
    char made[] = "/tmp/shoal-test-XXXXXX";
    assert_true(mkdtemp(made) && realpath(made, home) && chdir(home) == 0);
    setenv("HOME", home, 1);
    setenv("TMPDIR", home, 1);
    setenv("SHOAL_CACHE_DIR", "cache", 1);
    unsetenv("XDG_CACHE_HOME");
    unsetenv("SHOAL_CACHE_MB");
    return 0;
}

static inline int remove_one(const char *name, const struct stat *facts, int kind,
                             struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(name);
}

static inline int remove_home(void **state)
{
    (void)state;
    return nftw(home, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

static inline size_t count_files(const char *pattern)
{
    glob_t files = {0};
    size_t count = glob(pattern, 0, NULL, &files) == 0 ? files.gl_pathc : 0;
    globfree(&files);
    return count;
}

#endif
