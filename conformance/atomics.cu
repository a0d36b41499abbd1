// Integer atomics, of 32 bits or with -DWIDE of 64. Values travel in 64 bits either way.
#ifdef WIDE
typedef uint64_t unsigned_word;
typedef int64_t signed_word;
#else
typedef uint32_t unsigned_word;
typedef int32_t signed_word;
#endif

// As in atomics.c.
enum { ADD, SUB, EXCH, MIN, MAX, CAS, AND, OR, XOR, INC, DEC };

#define RETURN_ATOMIC(operation, cell, operand, expected)                                          \
    switch (operation) {                                                                           \
    case ADD: return atomicAdd(cell, operand);                                                     \
    case SUB: return atomicSub(cell, operand);                                                     \
    case EXCH: return atomicExch(cell, operand);                                                   \
    case MIN: return atomicMin(cell, operand);                                                     \
    case MAX: return atomicMax(cell, operand);                                                     \
    case CAS: return atomicCAS(cell, expected, operand);                                           \
    case AND: return atomicAnd(cell, operand);                                                     \
    case OR: return atomicOr(cell, operand);                                                       \
    default: return atomicXor(cell, operand);                                                      \
    }

__device__ unsigned_word on_unsigned(int operation, unsigned_word *cell, unsigned_word operand,
                                     unsigned_word expected)
{
    if (operation == INC)
        return atomicInc(cell, operand);
    if (operation == DEC)
        return atomicDec(cell, operand);
    RETURN_ATOMIC(operation, cell, operand, expected)
}

__device__ signed_word on_signed(int operation, signed_word *cell, signed_word operand,
                                 signed_word expected)
{
    RETURN_ATOMIC(operation, cell, operand, expected)
}

// Each thread does one operation, and keeps what it returned. In global memory all threads share
// the first cell. In block memory each block has a copy of its own cell.
__global__ void atomics(int operation, bool is_signed, bool in_block, unsigned_word *unsigned_cells,
                        signed_word *signed_cells, const uint64_t *operands, uint64_t expected,
                        uint64_t *returned)
{
    __shared__ unsigned_word unsigned_cell;
    __shared__ signed_word signed_cell;
    uint i = blockIdx.x * blockDim.x + threadIdx.x;
    if (in_block && threadIdx.x == 0) {
        unsigned_cell = unsigned_cells[blockIdx.x];
        signed_cell = signed_cells[blockIdx.x];
    }
    __syncthreads();
    unsigned_word old;
    if (is_signed)
        old = in_block ? on_signed(operation, &signed_cell, operands[i], expected)
                       : on_signed(operation, signed_cells, operands[i], expected);
    else
        old = in_block ? on_unsigned(operation, &unsigned_cell, operands[i], expected)
                       : on_unsigned(operation, unsigned_cells, operands[i], expected);
    returned[i] = old;
    __syncthreads();
    if (in_block && threadIdx.x == 0) {
        unsigned_cells[blockIdx.x] = unsigned_cell;
        signed_cells[blockIdx.x] = signed_cell;
    }
}

// Enough updates that blocks on different cores would lose some, were they not atomic.
__global__ void contend(unsigned_word *cells, uint rounds)
{
    for (uint round = 0; round < rounds; round++) {
        atomicAdd(&cells[0], 3);
        atomicInc(&cells[1], 999);
        atomicDec(&cells[2], 999);
        unsigned_word guess = 0, found;
        while (threadIdx.x == 0 && (found = atomicCAS(&cells[3], guess, guess + 1)) != guess)
            guess = found;
    }
}
