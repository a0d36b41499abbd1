/* /proc/self/cgroup says where we are in each hierarchy; /proc/self/mountinfo says which part of
 * each hierarchy is mounted, and where. */
#include "base/cgroup.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBERS_BYTES = 64, OCTAL = 8, DECIMAL = 10, ESCAPE_DIGITS = 3 };

#define NO_LIMIT UINT64_MAX

/* The files are those under `root`, for one controller. */
typedef struct search {
    const char *root;
    const char *controller;
    uint64_t (*limit_in)(const char *folder, int version);
} search;

typedef struct mount {
    int version;
    const char *top;   /* the cgroup that is mounted */
    const char *point; /* where it is mounted */
} mount;

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length > 0 && length < PATH_MAX ? fopen(path, "re") : NULL;
}

/* Reads the first `count` numbers of a file. Those that are missing, as "max" is, become 0. */
static void read_numbers(const char *folder, const char *name, long long *numbers, int count)
{
    char text[NUMBERS_BYTES] = "";
    FILE *file = open_in(folder, name);
    if (file != NULL) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        (void)fclose(file);
    }
    char *rest = text;
    for (int i = 0; i < count; i++)
        numbers[i] = strtoll(rest, &rest, DECIMAL);
}

static uint64_t quota_in(const char *folder, int version)
{
    enum { QUOTA, PERIOD, TIMES };
    long long times[TIMES];
    if (version == 2) {
        read_numbers(folder, "cpu.max", times, TIMES);
    } else {
        read_numbers(folder, "cpu.cfs_quota_us", &times[QUOTA], 1);
        read_numbers(folder, "cpu.cfs_period_us", &times[PERIOD], 1);
    }
    if (times[QUOTA] <= 0 || times[PERIOD] <= 0)
        return NO_LIMIT;
    return (uint64_t)(times[QUOTA] - 1) / (uint64_t)times[PERIOD] + 1;
}

static uint64_t bytes_in(const char *folder, const char *name)
{
    long long bytes = 0;
    read_numbers(folder, name, &bytes, 1);
    return bytes > 0 ? (uint64_t)bytes : NO_LIMIT;
}

/* Above memory.high a process isn't killed, but slowed to a crawl. */
static uint64_t memory_in(const char *folder, int version)
{
    return version == 2 ? least(bytes_in(folder, "memory.max"), bytes_in(folder, "memory.high"))
                        : bytes_in(folder, "memory.limit_in_bytes");
}

static bool lists(char *list, const char *controller)
{
    while (list != NULL) {
        if (strcmp(strsep(&list, ",\n"), controller) == 0)
            return true;
    }
    return false;
}

/* mountinfo writes a space as \040, and likewise a tab, a newline and a backslash. */
static const char *unescape(char *text)
{
    char *to = text;
    for (const char *from = text; *from != '\0'; from++) {
        if (*from == '\\' && strspn(from + 1, "01234567") >= ESCAPE_DIGITS) {
            const char digits[] = {from[1], from[2], from[3], '\0'};
            *to++ = (char)strtol(digits, NULL, OCTAL);
            from += ESCAPE_DIGITS;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
    return text;
}

/* Returns the field after the next `skipped` ones, or NULL. */
static char *field_after(char **rest, int skipped)
{
    for (int i = 0; i < skipped; i++)
        (void)strsep(rest, " ");
    return strsep(rest, " ");
}

/* Whether a line, "ID PARENT DEVICE TOP POINT ... - TYPE SOURCE OPTIONS", can have the controller.
 */
static bool parse_mount(char *line, const char *controller, mount *found)
{
    char *top = field_after(&line, 3);
    char *point = field_after(&line, 0);
    line = line != NULL ? strstr(line, " - ") : NULL;
    const char *type = field_after(&line, 2);
    char *options = field_after(&line, 1);
    if (top == NULL || point == NULL || type == NULL)
        return false;
    *found = (mount){strcmp(type, "cgroup2") == 0 ? 2 : 1, unescape(top), unescape(point)};
    return found->version == 2 || (strcmp(type, "cgroup") == 0 && lists(options, controller));
}

/* The rest of `path` if it is `top` or lies below it, else NULL. */
static const char *path_below(const char *top, const char *path)
{
    size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    if (strncmp(path, top, length) != 0 || (path[length] != '/' && path[length] != '\0'))
        return NULL;
    /* A cgroup outside our namespace is shown as "/../name". */
    const char *rest = path + length;
    return strcmp(rest, "/..") == 0 || strstr(rest, "/../") != NULL ? NULL : rest;
}

static uint64_t limit_of_ancestry(const search *wanted, const mount *mounted, const char *cgroup)
{
    const char *below = path_below(mounted->top, cgroup);
    if (below == NULL)
        return NO_LIMIT;
    char folder[PATH_MAX];
    int length = snprintf(folder, sizeof folder, "%s%s%s/", wanted->root, mounted->point, below);
    if (length < 0 || length >= PATH_MAX)
        return NO_LIMIT;
    char *below_mount_point = folder + strlen(wanted->root) + strlen(mounted->point);
    uint64_t limit = NO_LIMIT;
    for (char *slash = NULL; (slash = strrchr(below_mount_point, '/')) != NULL;) {
        *slash = '\0';
        limit = least(limit, wanted->limit_in(folder, mounted->version));
    }
    return limit;
}

static uint64_t least_over_lines(const search *wanted, const char *name, const mount *mounted,
                                 uint64_t (*limit_of)(const search *, const mount *, char *line))
{
    FILE *file = open_in(wanted->root, name);
    if (file == NULL)
        return NO_LIMIT;
    uint64_t limit = NO_LIMIT;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;)
        limit = least(limit, limit_of(wanted, mounted, line));
    free(line);
    (void)fclose(file);
    return limit;
}

/* A line is "ID:CONTROLLERS:PATH", with no controllers for version 2. */
static uint64_t limit_of_membership(const search *wanted, const mount *mounted, char *line)
{
    (void)strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    const char *cgroup = strsep(&line, "\n");
    if (controllers == NULL || cgroup == NULL)
        return NO_LIMIT;
    bool is_mounted =
        mounted->version == 2 ? controllers[0] == '\0' : lists(controllers, wanted->controller);
    return is_mounted ? limit_of_ancestry(wanted, mounted, cgroup) : NO_LIMIT;
}

static uint64_t limit_of_mount(const search *wanted, const mount *unused, char *line)
{
    (void)unused;
    mount mounted;
    if (!parse_mount(line, wanted->controller, &mounted))
        return NO_LIMIT;
    return least_over_lines(wanted, "proc/self/cgroup", &mounted, limit_of_membership);
}

static uint64_t find_limit(search wanted)
{
    return least_over_lines(&wanted, "proc/self/mountinfo", NULL, limit_of_mount);
}

uint32_t shoal_cgroup_quota(const char *root)
{
    return (uint32_t)least(find_limit((search){root, "cpu", quota_in}), SHOAL_NO_QUOTA);
}

uint64_t shoal_cgroup_memory(const char *root)
{
    return find_limit((search){root, "memory", memory_in});
}
