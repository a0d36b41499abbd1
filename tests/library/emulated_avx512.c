/* With SHOAL_TEST_EMULATED_AVX512 set, puts the emulated engines in place of the chosen ones. */
#include <stdlib.h>

#include "sort/engine.h"

extern const shoal_engine emulated_engine_32, emulated_engine_64;

__attribute__((constructor)) static void use_emulated_engines(void)
{
    if (!getenv("SHOAL_TEST_EMULATED_AVX512"))
        return;
    const shoal_engine *engines[] = {&emulated_engine_32, &emulated_engine_64};
    for (size_t width = 0; width < 2; width++) {
        engines[width]->prepare();
        shoal_engines[width] = engines[width];
    }
}
