#include "store/folder.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool shoal_join_path(char path[PATH_MAX], const char *folder, const char *name)
{
    if (snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

static bool is_folder(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

/* secure_getenv, so that the caller of a set-user-ID program can't choose what it loads. */
static bool name_root(char path[PATH_MAX])
{
    const char *chosen = secure_getenv("SHOAL_CACHE_DIR");
    if (chosen && *chosen)
        return shoal_join_path(path, chosen, ".");
    const char *caches = secure_getenv("XDG_CACHE_HOME");
    if (caches && *caches == '/')
        return shoal_join_path(path, caches, "shoal");
    const char *home = secure_getenv("HOME");
    return home && *home == '/' && is_folder(home) && shoal_join_path(path, home, ".cache/shoal");
}

static void make_with_parents(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        (void)mkdir(path, S_IRWXU);
        *slash = '/';
    }
    (void)mkdir(path, S_IRWXU);
}

/* Most distributions give each user a group of the same number, and a umask that lets it write. */
static bool others_can_write(const struct stat *facts)
{
    bool is_own_group = facts->st_gid == geteuid() && facts->st_gid == getegid();
    return (facts->st_mode & S_IWOTH) || ((facts->st_mode & S_IWGRP) && !is_own_group);
}

static bool is_private(const char *path)
{
    struct stat facts;
    return lstat(path, &facts) == 0 && S_ISDIR(facts.st_mode) && facts.st_uid == geteuid() &&
           !others_can_write(&facts);
}

/* Whoever can write a folder above could swap the cache for another, unless that folder is sticky.
 */
static bool has_safe_parents(const char *real_path)
{
    char path[PATH_MAX];
    memcpy(path, real_path, strlen(real_path) + 1);
    for (char *slash; (slash = strrchr(path, '/'));) {
        *slash = '\0';
        struct stat facts;
        if (stat(*path ? path : "/", &facts) != 0 ||
            (facts.st_uid != 0 && facts.st_uid != geteuid()) ||
            (others_can_write(&facts) && !(facts.st_mode & S_ISVTX)))
            return false;
    }
    return true;
}

static bool find_folder(const char *name, bool makes, char path[PATH_MAX])
{
    char root[PATH_MAX];
    if (!name_root(path))
        return false;
    if (makes && !is_folder(path))
        make_with_parents(path);
    if (!realpath(path, root) || !is_private(root) || !has_safe_parents(root) ||
        !shoal_join_path(path, root, name))
        return false;
    if (makes)
        (void)mkdir(path, S_IRWXU);
    return is_private(path);
}

bool shoal_store_folder(const char *name, char path[PATH_MAX])
{
    return find_folder(name, true, path);
}

bool shoal_find_store_folder(const char *name, char path[PATH_MAX])
{
    return find_folder(name, false, path);
}
