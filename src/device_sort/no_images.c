/* For a build without the CUDA toolkit. */
#include "device_sort/programs.h"

const shoal_sort_image shoal_sort_images[] = {{NULL, {0}}};
