#include "sort/engine.h"

#include <pthread.h>

#include "base/isa.h"

extern const shoal_engine shoal_engine_32_scalar, shoal_engine_64_scalar;
extern const shoal_engine shoal_engine_32_avx2, shoal_engine_64_avx2;
extern const shoal_engine shoal_engine_32_avx512, shoal_engine_64_avx512;
extern const shoal_engine shoal_engine_32_neon, shoal_engine_64_neon;

static const shoal_engine *const engines[][2] = {
    [SHOAL_ISA_SCALAR] = {&shoal_engine_32_scalar, &shoal_engine_64_scalar},
#if defined(__x86_64__)
    [SHOAL_ISA_AVX2] = {&shoal_engine_32_avx2, &shoal_engine_64_avx2},
    [SHOAL_ISA_AVX512] = {&shoal_engine_32_avx512, &shoal_engine_64_avx512},
#elif defined(__aarch64__)
    [SHOAL_ISA_NEON] = {&shoal_engine_32_neon, &shoal_engine_64_neon},
#endif
};

const shoal_engine *_Atomic shoal_engines[2];

static void choose_once(void)
{
    for (size_t width = 0; width < 2; width++) {
        const shoal_engine *engine = engines[shoal_chosen_isa()][width];
        engine->prepare();
        atomic_store_explicit(&shoal_engines[width], engine, memory_order_release);
    }
}

void shoal_choose_engines(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, choose_once);
}
