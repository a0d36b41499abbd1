/* shoal: data-parallel computing for C programmers. This header brings in the whole interface.
 *
 * These rules hold wherever a header says no other:
 *
 * - Ownership. What you pass stays yours, and is not used after the call returns. What a call makes
 *   for you has a *_release function, which takes NULL too. A const pointer that a call returns is
 *   the library's, and lasts as long as the handle it came from, or else as the library.
 * - Aliasing. What a call writes overlaps nothing else that it is given.
 * - Memory. Running out of it is SHOAL_ERROR_MEMORY, and changes nothing.
 * - Threads. Every function may be called from several threads at once, also on one handle, as long
 *   as none releases it, or writes an array that another uses.
 * - Failures. A shoal_status other than SHOAL_OK comes with a shoal_last_error(). Nothing prints
 *   unasked, exits or aborts.
 * - Later releases keep all of this working, and may add enumerators and flags. A struct that you
 *   fill starts with `struct_size` or never grows. One that "grows at the end" is the library's to
 *   make: reach it through the pointers that you are given. Names with shoal_private or
 *   SHOAL_PRIVATE are not for use. docs/compatibility.md has the whole promise. */
#ifndef SHOAL_SHOAL_H
#define SHOAL_SHOAL_H

#include <shoal/base.h>
#include <shoal/buffer_sort.h>
#include <shoal/check.h>
#include <shoal/cuda.h>
#include <shoal/device.h>
#include <shoal/image.h>
#include <shoal/kernel.h>
#include <shoal/merge.h>
#include <shoal/opencl.h>
#include <shoal/profile.h>
#include <shoal/records.h>
#include <shoal/ring.h>
#include <shoal/scratch.h>
#include <shoal/segments.h>
#include <shoal/sort.h>
#include <shoal/split.h>
#include <shoal/tune.h>

#endif
