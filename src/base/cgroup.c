/* /proc/self/cgroup says where we are in each hierarchy; /proc/self/mountinfo says which part of
 * each hierarchy is mounted, and where. */
#include "base/cgroup.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBERS_BYTES = 64, OCTAL = 8, DECIMAL = 10, ESCAPE_DIGITS = 3 };

typedef struct mount {
    int version;
    const char *top;   /* the cgroup that is mounted */
    const char *point; /* where it is mounted */
} mount;

static uint32_t least(uint32_t a, uint32_t b)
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

static uint32_t quota_in(const char *folder, int version)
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
        return SHOAL_NO_QUOTA;
    long long cpus = (times[QUOTA] - 1) / times[PERIOD] + 1;
    return cpus < SHOAL_NO_QUOTA ? (uint32_t)cpus : SHOAL_NO_QUOTA;
}

static bool lists_cpu(char *list)
{
    while (list != NULL) {
        if (strcmp(strsep(&list, ",\n"), "cpu") == 0)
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

/* Whether a line, "ID PARENT DEVICE TOP POINT ... - TYPE SOURCE OPTIONS", can hold CPU quotas. */
static bool parse_mount(char *line, mount *found)
{
    char *top = field_after(&line, 3);
    char *point = field_after(&line, 0);
    line = line != NULL ? strstr(line, " - ") : NULL;
    const char *type = field_after(&line, 2);
    char *options = field_after(&line, 1);
    if (top == NULL || point == NULL || type == NULL)
        return false;
    *found = (mount){strcmp(type, "cgroup2") == 0 ? 2 : 1, unescape(top), unescape(point)};
    return found->version == 2 || (strcmp(type, "cgroup") == 0 && lists_cpu(options));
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

static uint32_t quota_of_ancestry(const char *root, const mount *mounted, const char *cgroup)
{
    const char *below = path_below(mounted->top, cgroup);
    if (below == NULL)
        return SHOAL_NO_QUOTA;
    char folder[PATH_MAX];
    int length = snprintf(folder, sizeof folder, "%s%s%s/", root, mounted->point, below);
    if (length < 0 || length >= PATH_MAX)
        return SHOAL_NO_QUOTA;
    char *below_mount_point = folder + strlen(root) + strlen(mounted->point);
    uint32_t quota = SHOAL_NO_QUOTA;
    for (char *slash = NULL; (slash = strrchr(below_mount_point, '/')) != NULL;) {
        *slash = '\0';
        quota = least(quota, quota_in(folder, mounted->version));
    }
    return quota;
}

static uint32_t least_over_lines(const char *root, const char *name, const mount *mounted,
                                 uint32_t (*quota_of)(const char *, const mount *, char *line))
{
    FILE *file = open_in(root, name);
    if (file == NULL)
        return SHOAL_NO_QUOTA;
    uint32_t quota = SHOAL_NO_QUOTA;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;)
        quota = least(quota, quota_of(root, mounted, line));
    free(line);
    (void)fclose(file);
    return quota;
}

/* A line is "ID:CONTROLLERS:PATH", with no controllers for version 2. */
static uint32_t quota_of_membership(const char *root, const mount *mounted, char *line)
{
    (void)strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    const char *cgroup = strsep(&line, "\n");
    if (controllers == NULL || cgroup == NULL)
        return SHOAL_NO_QUOTA;
    bool is_mounted = mounted->version == 2 ? controllers[0] == '\0' : lists_cpu(controllers);
    return is_mounted ? quota_of_ancestry(root, mounted, cgroup) : SHOAL_NO_QUOTA;
}

static uint32_t quota_of_mount(const char *root, const mount *unused, char *line)
{
    (void)unused;
    mount mounted;
    if (!parse_mount(line, &mounted))
        return SHOAL_NO_QUOTA;
    return least_over_lines(root, "proc/self/cgroup", &mounted, quota_of_membership);
}

uint32_t shoal_cgroup_quota(const char *root)
{
    return least_over_lines(root, "proc/self/mountinfo", NULL, quota_of_mount);
}
