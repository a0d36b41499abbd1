#include "device/cpu/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "device/backend.h"
#include "device/cpu/processor.h"
#include "store/cache.h"
#include "store/file.h"

#define RENAMING "-fdebug-prefix-map=%s=shoal"

enum { MOST_ARGUMENTS = 96 + SHOAL_MOST_COMPILER_FLAGS, MOST_LOG_BYTES = 64 * 1024 };

static const char *const usual_names[] = {"c++", "g++", "clang++", "cc", "gcc", "clang", NULL};

static const char *const c_flags[] = {"-xc", "-std=gnu11", NULL};
static const char *const cxx_flags[] = {
    "-xc++", "-std=gnu++17", "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics", NULL};

static const char *const common_flags[] = {
    "-O3",
    "-g1", /* lines, for the linker's messages and for debuggers */
    "-pipe",
    "-shared",
    "-fPIC",
    "-fvisibility=hidden",
    "-falign-loops=32", /* a short loop across two cache lines can take twice as long */
    "-fsigned-char",
    "-fno-strict-aliasing", /* kernels often read a buffer as several types */
    "-fno-math-errno",
    "-fno-trapping-math",
    "-fno-stack-protector",
    "-fstack-clash-protection", /* so that a large frame can't jump a guard page */
    "-fdiagnostics-color=never",
    "-Ulinux",
    "-Uunix",
    NULL};

/* Clang needs none. The first puts an error in one of our macros at the user's line, the second
 * drops unused block memory at -O0 too, and the third makes finding block memory cheap. */
static const char *const gcc_flags[] = {"-ftrack-macro-expansion=0", "-ftoplevel-reorder",
#ifdef __x86_64__
                                        "-mtls-dialect=gnu2",
#endif
                                        NULL};

/* Those that suit every architecture. */
static const char *const cross_gcc_flags[] = {"-ftrack-macro-expansion=0", "-ftoplevel-reorder",
                                              NULL};

/* DWARF 5 has a section that assemblers merge with that of an image's own C file. */
static const char *const debug_flags[] = {"-O0",           "-g", "-gdwarf-4", "-gz=none",
                                          "-DSHOAL_DEBUG", NULL};

/* Older versions can't protect against stack clashes on every architecture, and say so. */
static const char *const clang_flags[] = {"-Wno-unused-command-line-argument", NULL};

/* Without the C++ library, linking and loading are quicker. */
static const char *const link_flags[] = {
    "-nostdlib", "-Wl,--no-undefined,--as-needed", "-lm", "-lgcc", "-lc", NULL};

static bool examine(const char *folder, int folder_length, const char *name,
                    shoal_compiler *compiler)
{
    struct stat file;
    if (snprintf(compiler->path, PATH_MAX, "%.*s%s%s", folder_length, folder,
                 folder_length ? "/" : "", name) >= PATH_MAX ||
        stat(compiler->path, &file) != 0 || !S_ISREG(file.st_mode) ||
        access(compiler->path, X_OK) != 0)
        return false;
    compiler->is_cxx = strstr(strrchr(compiler->path, '/'), "++") != NULL;
    compiler->contracts = false;
    compiler->flags = NULL;
    compiler->debugs = false;
    compiler->machine_flags = NULL;
    compiler->only_compiles = false;
    compiler->stamp[0] = (uint64_t)file.st_size;
    compiler->stamp[1] = (uint64_t)file.st_mtim.tv_sec;
    compiler->stamp[2] = (uint64_t)file.st_mtim.tv_nsec;
    return true;
}

/* Relative folders are skipped: the working folder must not decide which program runs. */
static bool search_path(const char *name, shoal_compiler *compiler)
{
    const char *folders = secure_getenv("PATH");
    if (!folders)
        folders = "/usr/local/bin:/usr/bin:/bin";
    while (*folders) {
        size_t length = strcspn(folders, ":");
        if (*folders == '/' && length < PATH_MAX && examine(folders, (int)length, name, compiler))
            return true;
        folders += length + (folders[length] == ':');
    }
    return false;
}

shoal_status shoal_find_compiler(const char *named, shoal_compiler *compiler)
{
    const char *asked = named && *named ? named : secure_getenv("SHOAL_COMPILER");
    if (asked && *asked) {
        if (strchr(asked, '/') ? examine("", 0, asked, compiler) : search_path(asked, compiler))
            return SHOAL_OK;
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                          "%s is '%s', but no such compiler can be run; give its name or path, "
                          "without flags",
                          asked == named ? "the compiler" : "SHOAL_COMPILER", asked);
    }
    for (const char *const *name = usual_names; *name; name++)
        if (search_path(*name, compiler))
            return SHOAL_OK;
    return shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                      "kernels on the CPU need a C++ or C compiler, and none is on the PATH; "
                      "install g++ or clang, or name one in SHOAL_COMPILER");
}

typedef struct command_line {
    const char *words[MOST_ARGUMENTS]; /* ended by a NULL */
    size_t count;
} command_line;

static void append(command_line *line, const char *const *words)
{
    for (; *words; words++)
        line->words[line->count++] = *words;
}

static command_line make_command_line(const shoal_compiler *compiler, bool is_gcc,
                                      const char *source, const char *object, const char *renaming)
{
    command_line line = {{compiler->path}, 1};
    append(&line, compiler->is_cxx ? cxx_flags : c_flags);
    append(&line, common_flags);
    const char *const *machine_flags = compiler->machine_flags;
    append(&line, machine_flags ? machine_flags : shoal_get_processor()->flags);
    append(&line, !is_gcc ? clang_flags : machine_flags ? cross_gcc_flags : gcc_flags);
    if (compiler->debugs)
        append(&line, debug_flags);
    const char *contraction = compiler->contracts ? "-ffp-contract=fast" : "-ffp-contract=off";
    append(&line, (const char *const[]){contraction, NULL});
    if (compiler->flags)
        append(&line, (const char *const *)compiler->flags);
    if (compiler->debugs && compiler->only_compiles)
        append(&line, (const char *const[]){renaming, NULL});
    append(&line, (const char *const[]){source, "-o", object, NULL});
    append(&line, compiler->only_compiles ? (const char *const[]){"-c", NULL} : link_flags);
    return line;
}

void shoal_hash_compiler(shoal_hash *hash, const shoal_compiler *compiler)
{
    command_line line = make_command_line(compiler, true, "", "", "");
    for (size_t i = 0; i < line.count; i++)
        shoal_hash_text(hash, line.words[i]);
    shoal_hash_bytes(hash, compiler->stamp, sizeof compiler->stamp);
}

/* The child gets none of the caller's files, blocked signals or ignored ones. Returns an errno. */
static int spawn(const command_line *line, int log, pid_t *child)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigset_t all;
    (void)sigemptyset(&none);
    (void)sigfillset(&all);
    (void)posix_spawn_file_actions_init(&files);
    (void)posix_spawnattr_init(&attributes);
    (void)posix_spawnattr_setsigmask(&attributes, &none);
    (void)posix_spawnattr_setsigdefault(&attributes, &all);
    (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int error = posix_spawn_file_actions_adddup2(&files, log, STDOUT_FILENO);
    if (!error)
        error = posix_spawn_file_actions_adddup2(&files, log, STDERR_FILENO);
    if (!error)
        error = posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 34)
    if (!error)
        error = posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
#endif
    if (!error)
        error = posix_spawn(child, line->words[0], &files, &attributes, (char *const *)line->words,
                            environ);
    (void)posix_spawnattr_destroy(&attributes);
    (void)posix_spawn_file_actions_destroy(&files);
    return error;
}

/* If the caller ignores SIGCHLD or reaps every child, the status is lost and counts as success. */
static int wait_for(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static void read_log(int log, char *messages)
{
    ssize_t length = pread(log, messages, MOST_LOG_BYTES - 1, 0);
    while (length > 0 && messages[length - 1] == '\n')
        length--;
    messages[length > 0 ? length : 0] = '\0';
}

static shoal_status run(const command_line *line, const char *log_path, const char *object,
                        char *messages)
{
    const char *program = line->words[0];
    int log = open(log_path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (log < 0)
        return shoal_fail(SHOAL_ERROR_DEVICE, "can't write %s: %s", log_path, strerror(errno));
    pid_t child = 0;
    int error = spawn(line, log, &child);
    int status = error ? 0 : wait_for(child);
    read_log(log, messages);
    (void)close(log);
    if (error == ENOMEM)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory to start the compiler %s", program);
    if (error)
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE, "can't start the compiler %s: %s", program,
                          strerror(error));
    if (WIFSIGNALED(status))
        return shoal_fail(SHOAL_ERROR_DEVICE, "the compiler %s was killed by signal %d", program,
                          WTERMSIG(status));
    if (status == 0 && access(object, R_OK) == 0)
        return SHOAL_OK;
    if (!*messages)
        return shoal_fail(SHOAL_ERROR_DEVICE, "the compiler %s failed without a message", program);
    return shoal_fail(SHOAL_ERROR_COMPILE, "%s", messages);
}

bool shoal_seems_gcc(const shoal_compiler *compiler)
{
    char real_path[PATH_MAX];
    return !strstr(compiler->path, "clang") &&
           !(realpath(compiler->path, real_path) && strstr(real_path, "clang"));
}

static bool names_any(const char *messages, const char *const *flags)
{
    for (; *flags; flags++)
        if (strstr(messages, *flags))
            return true;
    return false;
}

static bool join(char path[PATH_MAX], const char *folder, const char *name)
{
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

shoal_status shoal_make_compiler_folder(char folder[PATH_MAX])
{
    if (!shoal_make_work_folder(folder))
        return shoal_fail(SHOAL_ERROR_DEVICE,
                          "no folder to compile kernels in (%s); set SHOAL_CACHE_DIR or TMPDIR",
                          strerror(errno));
    return SHOAL_OK;
}

shoal_status shoal_compile(const shoal_compiler *compiler, const char *text, const char *folder,
                           char object[PATH_MAX], char **warnings)
{
    char source[PATH_MAX];
    char log[PATH_MAX];
    if (!join(source, folder, "kernels") || !join(log, folder, "log") ||
        !join(object, folder, "kernels.so") ||
        !shoal_replace_file(folder, source, text, strlen(text), "", 0))
        return shoal_fail(SHOAL_ERROR_DEVICE, "can't write a kernel's source in %s: %s", folder,
                          strerror(errno));
    char *messages = calloc(MOST_LOG_BYTES, 1);
    if (!messages)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for the compiler's messages");

    /* The folder's name is random, and an image must be the same each time. */
    char renaming[sizeof RENAMING + PATH_MAX];
    (void)snprintf(renaming, sizeof renaming, RENAMING, folder);
    command_line line =
        make_command_line(compiler, shoal_seems_gcc(compiler), source, object, renaming);
    shoal_status status = run(&line, log, object, messages);
    if (status == SHOAL_ERROR_COMPILE && names_any(messages, gcc_flags)) {
        line = make_command_line(compiler, false, source, object, renaming);
        status = run(&line, log, object, messages);
    }
    if (status == SHOAL_OK)
        *warnings = messages;
    else
        free(messages);
    return status;
}
