/* Keeping the dynamic loader, which holds the kernels, from ending or hanging the process. */
#ifndef SHOAL_DEVICE_CPU_LOADER_H
#define SHOAL_DEVICE_CPU_LOADER_H

#include <shoal/base.h>

/* Around dlopen, dlclose and dl_iterate_phdr, to make a fork wait for them. A child forked in the
 * midst of one would abort or hang in its own next. These don't nest. */
void shoal_enter_loader(void);
void shoal_leave_loader(void);

/* The loader allocates a module's thread-local storage at a thread's first use of it, and ends the
 * process if it can't. So a thread asks here first, although another may yet take the memory. */
bool shoal_can_have_storage(size_t bytes);
shoal_status shoal_fail_without_storage(size_t bytes);

#endif
