/* shoal: data-parallel computing for C programmers. This header brings in the whole interface.
 *
 * Every function may be called from several threads at once. None prints, exits or aborts. */
#ifndef SHOAL_SHOAL_H
#define SHOAL_SHOAL_H

#include <shoal/base.h>
#include <shoal/buffer_sort.h>
#include <shoal/check.h>
#include <shoal/cuda.h>
#include <shoal/device.h>
#include <shoal/error.h>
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
