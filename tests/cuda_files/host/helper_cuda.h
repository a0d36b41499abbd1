/* What the files' host code takes from a header of this name. Only nvcc is told of this folder. */
#ifndef TESTS_HELPER_CUDA_H
#define TESTS_HELPER_CUDA_H

#include <stdio.h>
#include <stdlib.h>

#define checkCudaErrors(call) ((call) == cudaSuccess ? (void)0 : (void)(puts(#call), exit(1)))
#define getLastCudaError(what) checkCudaErrors(cudaGetLastError())

#endif
