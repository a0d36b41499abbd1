/* Where shoal keeps files between runs. */
#ifndef SHOAL_STORE_FOLDER_H
#define SHOAL_STORE_FOLDER_H

#include <limits.h>
#include <stdbool.h>

/* The subfolder `name` of the cache's folder, made if need be. False if there is none, or if
 * another user could put a file in it: what is kept there is run. */
bool shoal_store_folder(const char *name, char path[PATH_MAX]);

/* The same for a reader: it makes nothing. */
bool shoal_find_store_folder(const char *name, char path[PATH_MAX]);

/* FOLDER/NAME. False, with errno set, if that is too long. */
bool shoal_join_path(char path[PATH_MAX], const char *folder, const char *name);

#endif
