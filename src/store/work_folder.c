/* Folders for a compiler's files. */
#include <dirent.h>
#include <fcntl.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "store/cache.h"
#include "store/folder.h"
#include "store/trim.h"

static bool allows_code(const char *folder)
{
    struct statvfs facts;
    return statvfs(folder, &facts) == 0 && !(facts.f_flag & ST_NOEXEC);
}

/* A file system that forbids running code comes last, since what is compiled there won't load. */
bool shoal_make_work_folder(char path[PATH_MAX])
{
    char cache[PATH_MAX];
    const char *places[] = {shoal_store_folder(SHOAL_PROGRAMS_FOLDER, cache) ? cache : NULL,
                            secure_getenv("TMPDIR"), "/tmp"};
    for (int is_last_resort = 0; is_last_resort <= 1; is_last_resort++) {
        for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
            if (places[i] && *places[i] == '/' && (is_last_resort || allows_code(places[i])) &&
                shoal_join_path(path, places[i], SHOAL_UNFINISHED_NAME) && mkdtemp(path))
                return true;
        }
    }
    return false;
}

/* Without opendir, which needs memory: the lack of that may be why the work has ended. */
void shoal_remove_work_folder(const char *path)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    alignas(struct dirent64) char listing[4 * sizeof(struct dirent64)];
    for (long bytes; (bytes = syscall(SYS_getdents64, folder, listing, sizeof listing)) > 0;) {
        for (const char *next = listing; next < listing + bytes;) {
            const struct dirent64 *file = (const struct dirent64 *)next;
            (void)unlinkat(folder, file->d_name, 0);
            next += file->d_reclen;
        }
    }
    if (folder >= 0)
        (void)close(folder);
    (void)rmdir(path);
}
