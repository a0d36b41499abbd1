/* Batcher's bitonic network on unsigned words, in place. */
#ifndef SHOAL_SORT_BITONIC_NETWORK_H
#define SHOAL_SORT_BITONIC_NETWORK_H

#include "sort/bitonic/steps.h"

/* For the chosen instruction set and words of 4 or 8 bytes. */
const shoal_bitonic_steps *shoal_bitonic_steps_for(size_t word_bytes);

void shoal_bitonic_network(const shoal_bitonic_steps *steps, void *words, size_t n,
                           unsigned threads);

#endif
