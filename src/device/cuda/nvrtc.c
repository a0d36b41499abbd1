#include "device/cuda/nvrtc.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/status.h"
#include "device/cuda/driver.h"
#include "device/library.h"

enum { NEWEST_MAJOR = 20 }; /* to look for when there is no driver, as for an image */
enum { OLDEST_MAJOR = 11, VERSIONS_A_MAJOR = 1000, NAME_BYTES = 32, REASON_BYTES = 512 };

shoal_nvrtc_library shoal_nvrtc;
static char reason[REASON_BYTES]; /* why it can't be used, or "" */

#define SYMBOL(result, name, ...) {#name, offsetof(shoal_nvrtc_library, name)},
static const shoal_symbol symbols[] = {SHOAL_NVRTC_FUNCTIONS(SYMBOL)};

static void *open_in_toolkit(const char *toolkit, const char *folder, const char *name)
{
    char path[PATH_MAX];
    if (!toolkit || *toolkit != '/' ||
        snprintf(path, sizeof path, "%s/%s/%s", toolkit, folder, name) >= PATH_MAX)
        return NULL;
    return shoal_open_library((const char *[]){path, NULL});
}

/* On the loader's own path, or else in a toolkit, which installers often leave off that path. */
static void *open_named(const char *name)
{
    void *library = shoal_open_library((const char *[]){name, NULL});
    const char *toolkits[] = {secure_getenv("CUDA_HOME"), secure_getenv("CUDA_PATH"),
                              "/usr/local/cuda"};
    for (size_t i = 0; i < sizeof toolkits / sizeof *toolkits && !library; i++) {
        library = open_in_toolkit(toolkits[i], "lib64", name);
        if (!library)
            library = open_in_toolkit(toolkits[i], "lib", name);
    }
    return library;
}

/* A driver runs what its own major version compiles, and what older ones do. */
static void *open_newest_for(int driver_major)
{
    for (int major = driver_major; major >= OLDEST_MAJOR; major--) {
        char name[NAME_BYTES];
        (void)snprintf(name, sizeof name, "libnvrtc.so.%d%s", major, major == 11 ? ".2" : "");
        void *library = open_named(name);
        if (library)
            return library;
    }
    return open_named("libnvrtc.so");
}

/* The version omits the patch level, so the file's own facts count too. */
static shoal_digest identify(const char *path)
{
    shoal_hash hash;
    shoal_hash_begin(&hash);
    const int versions[] = {shoal_nvrtc.major, shoal_nvrtc.minor, shoal_cuda.version};
    shoal_hash_bytes(&hash, versions, sizeof versions);
    struct stat file;
    if (stat(path, &file) == 0) {
        shoal_hash_number(&hash, (uint64_t)file.st_size);
        shoal_hash_number(&hash, (uint64_t)file.st_mtime);
    }
    return shoal_hash_digest(&hash);
}

/* NVRTC opens its second half by name when it compiles, and version 13.0 doesn't look beside
 * itself. A library that is loaded already is found from anywhere. */
static void load_builtins_beside(const char *path)
{
    const char *slash = strrchr(path, '/');
    char builtins[PATH_MAX];
    if (slash &&
        snprintf(builtins, sizeof builtins, "%.*s/libnvrtc-builtins.so.%d.%d", (int)(slash - path),
                 path, shoal_nvrtc.major, shoal_nvrtc.minor) < PATH_MAX)
        (void)shoal_open_library((const char *[]){builtins, NULL});
}

static shoal_status describe(void *library, int driver_major)
{
    shoal_nvrtc_library *nvrtc = &shoal_nvrtc;
    const char *missing =
        shoal_find_symbols(library, symbols, sizeof symbols / sizeof *symbols, nvrtc);
    if (missing)
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                          "CUDA's compiler, NVRTC, lacks %s; install version 11.2 or later",
                          missing);
    if (nvrtc->nvrtcVersion(&nvrtc->major, &nvrtc->minor) != SHOAL_NVRTC_SUCCESS ||
        nvrtc->nvrtcGetNumSupportedArchs(&nvrtc->architecture_count) != SHOAL_NVRTC_SUCCESS ||
        nvrtc->architecture_count > SHOAL_MOST_ARCHITECTURES ||
        nvrtc->nvrtcGetSupportedArchs(nvrtc->architectures) != SHOAL_NVRTC_SUCCESS)
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                          "CUDA's compiler, NVRTC, doesn't say what it supports; reinstall it");
    if (nvrtc->major > driver_major)
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                          "the driver is for CUDA %d and can't run what NVRTC %d compiles; update "
                          "the driver, or install NVRTC %d",
                          driver_major, nvrtc->major, driver_major);
    Dl_info place;
    const char *path = dladdr(dlsym(library, "nvrtcVersion"), &place) ? place.dli_fname : "";
    load_builtins_beside(path);
    nvrtc->identity = identify(path);
    return SHOAL_OK;
}

static shoal_status find_and_describe(void)
{
    RETURN_IF_FAILED(shoal_check_dynamic("NVRTC"));
    int driver_major = shoal_cuda.version ? shoal_cuda.version / VERSIONS_A_MAJOR : NEWEST_MAJOR;
    const char *chosen = secure_getenv("SHOAL_NVRTC");
    bool is_chosen = chosen && *chosen;
    void *library = is_chosen ? shoal_open_library((const char *[]){chosen, NULL})
                              : open_newest_for(driver_major);
    if (library)
        return describe(library, driver_major);
    if (is_chosen)
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                          "CUDA has no compiler: SHOAL_NVRTC names %s, which can't be loaded",
                          chosen);
    if (!shoal_cuda.version)
        return shoal_fail(
            SHOAL_ERROR_UNAVAILABLE,
            "CUDA has no compiler (libnvrtc.so was not found); install its toolkit, or "
            "set SHOAL_NVRTC to that file");
    return shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                      "CUDA has no compiler (libnvrtc.so was not found); install the toolkit of "
                      "CUDA %d or its NVRTC alone, or set SHOAL_NVRTC to that file",
                      driver_major);
}

static void load(void)
{
    if (find_and_describe() != SHOAL_OK)
        (void)snprintf(reason, sizeof reason, "%s", shoal_last_error());
}

shoal_status shoal_load_nvrtc(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, load);
    return *reason ? shoal_fail(SHOAL_ERROR_UNAVAILABLE, "%s", reason) : SHOAL_OK;
}

shoal_status shoal_nvrtc_architecture(int capability, int *architecture)
{
    RETURN_IF_FAILED(shoal_load_nvrtc());
    *architecture = 0;
    for (int i = 0; i < shoal_nvrtc.architecture_count; i++) {
        int known = shoal_nvrtc.architectures[i];
        if (known <= capability && known > *architecture)
            *architecture = known;
    }
    if (*architecture == 0)
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                          "NVRTC %d.%d no longer compiles for a GPU of compute capability %d.%d; "
                          "install an older NVRTC, and set SHOAL_NVRTC to its file",
                          shoal_nvrtc.major, shoal_nvrtc.minor, capability / 10, capability % 10);
    return SHOAL_OK;
}
