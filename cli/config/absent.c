/* Stands in for the files that need Jansson, where the command is built without it. */
#include "cli/diagnostics.h"
#include "config.h"
#include "settings.h"

int check_config_target(const char *path)
{
    return fail(EXIT_SYSTEM,
                "%s: this shoal was built without Jansson, which config files need; install "
                "libjansson-dev and build it again",
                path);
}

int read_config(settings *list, const char *path, size_t rank)
{
    (void)list;
    (void)rank;
    return check_config_target(path);
}

int write_config(const char *path, const struct kernel_request *request)
{
    (void)request;
    return check_config_target(path);
}
