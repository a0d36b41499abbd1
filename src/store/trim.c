#include "store/trim.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "store/cache.h"
#include "store/folder.h"

enum {
    NAME_LENGTH = 2 * SHOAL_DIGEST_BYTES,
    ABANDONED_SECONDS = 24 * 60 * 60,
    STAT_BLOCK_BYTES = 512,
    FIRST_CAPACITY = 64
};

typedef struct entry {
    char name[NAME_LENGTH + 1];
    struct timespec used;
    uint64_t bytes;
} entry;

typedef struct listing {
    entry *entries;
    size_t count, capacity;
    uint64_t bytes;
} listing;

static void add_entry(listing *list, const char *name, const struct stat *facts)
{
    if (list->count == list->capacity) {
        size_t capacity = list->capacity ? 2 * list->capacity : FIRST_CAPACITY;
        entry *entries = realloc(list->entries, capacity * sizeof *entries);
        if (!entries)
            return;
        list->entries = entries;
        list->capacity = capacity;
    }
    entry *added = &list->entries[list->count++];
    memcpy(added->name, name, sizeof added->name);
    added->used = facts->st_mtim;
    /* Some file systems count blocks only once they are written out. */
    off_t on_disk = facts->st_blocks * STAT_BLOCK_BYTES;
    added->bytes = (uint64_t)(on_disk > facts->st_size ? on_disk : facts->st_size);
    list->bytes += added->bytes;
}

static void remove_if_abandoned(const char *folder, const char *name, const struct stat *facts)
{
    char path[PATH_MAX];
    if (time(NULL) - facts->st_mtime < ABANDONED_SECONDS || !shoal_join_path(path, folder, name))
        return;
    if (S_ISDIR(facts->st_mode))
        shoal_remove_work_folder(path);
    else
        (void)unlink(path);
}

static int compare_use(const void *left, const void *right)
{
    struct timespec a = ((const entry *)left)->used;
    struct timespec b = ((const entry *)right)->used;
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? -1 : 1;
    return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

static bool is_entry(const char *name)
{
    return strspn(name, "0123456789abcdef") == NAME_LENGTH && name[NAME_LENGTH] == '\0';
}

static bool is_unfinished(const char *name)
{
    return strlen(name) == strlen(SHOAL_UNFINISHED_NAME) &&
           strncmp(name, SHOAL_UNFINISHED_PREFIX, strlen(SHOAL_UNFINISHED_PREFIX)) == 0;
}

void shoal_trim_cache(const char *folder, uint64_t limit)
{
    DIR *files = opendir(folder);
    if (!files)
        return;
    listing list = {0};
    for (const struct dirent *file; (file = readdir(files));) {
        struct stat facts;
        if (fstatat(dirfd(files), file->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        if (is_entry(file->d_name))
            add_entry(&list, file->d_name, &facts);
        else if (is_unfinished(file->d_name))
            remove_if_abandoned(folder, file->d_name, &facts);
    }
    if (list.count > 0 && list.bytes > limit)
        qsort(list.entries, list.count, sizeof *list.entries, compare_use);
    for (size_t i = 0; i < list.count && list.bytes > limit; i++) {
        (void)unlinkat(dirfd(files), list.entries[i].name, 0);
        list.bytes -= list.entries[i].bytes;
    }
    free(list.entries);
    (void)closedir(files);
}
