#pragma once
#include <stdlib.h>

typedef unsigned int uint;

#define SCAN_THREADS 32
extern "C" const uint LONGEST_SCAN;
extern "C" void start_scans(void);
extern "C" size_t scan(uint *to, uint *from, uint length);
