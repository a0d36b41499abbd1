#include "sort/engine.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/compiler.h"
#include "base/isa.h"

extern const shoal_engine shoal_engine_32_scalar, shoal_engine_64_scalar;
extern const shoal_engine shoal_engine_32_avx2, shoal_engine_64_avx2;
extern const shoal_engine shoal_engine_32_neon, shoal_engine_64_neon;

static const shoal_engine *const engines[][2] = {
    [SHOAL_ISA_SCALAR] = {&shoal_engine_32_scalar, &shoal_engine_64_scalar},
#if defined(__x86_64__)
    [SHOAL_ISA_AVX2] = {&shoal_engine_32_avx2, &shoal_engine_64_avx2},
#elif defined(__aarch64__)
    [SHOAL_ISA_NEON] = {&shoal_engine_32_neon, &shoal_engine_64_neon},
#endif
};

static const shoal_engine *const *_Atomic chosen;

static void choose_engines(void)
{
    const shoal_engine *const *pair = engines[shoal_chosen_isa()];
    pair[0]->prepare();
    pair[1]->prepare();
    atomic_store_explicit(&chosen, pair, memory_order_release);
}

const shoal_engine *shoal_engine_for(size_t key_bytes)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    /* Looking first saves a library call, which shows on a sort of a dozen keys. */
    if (UNLIKELY(!atomic_load_explicit(&chosen, memory_order_acquire)))
        pthread_once(&once, choose_engines);
    return atomic_load_explicit(&chosen, memory_order_relaxed)[key_bytes == sizeof(uint64_t)];
}
