/* The back ends, the devices that each has found, and the choice among them. */
#ifndef SHOAL_DEVICE_REGISTRY_H
#define SHOAL_DEVICE_REGISTRY_H

#include "device/backend.h"

enum { SHOAL_BACKEND_COUNT = SHOAL_BACKEND_CUDA };

/* Loads the driver on first use. Fails, with the reason, where this process can use no device. */
shoal_status shoal_load_backend(shoal_backend backend);

/* The same, and the compiler is there too. */
shoal_status shoal_load_compiler(shoal_backend backend);

/* Loads the driver on first use. A back end that can't be used has no devices. */
const shoal_device_info *shoal_backend_devices(shoal_backend backend, uint32_t *count);

/* A listed device has one handle, shared by all who open it, so their buffers mix. */
shoal_status shoal_open_listed(shoal_backend backend, uint32_t index, shoal_device **device);

shoal_status shoal_open_selected(const char *selector, shoal_device **device);

/* Whether the device's driver belongs to an ancestor of this process, and so must not be called. */
bool shoal_is_inherited(const shoal_device *device);

#endif
