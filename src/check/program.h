/* A program compiled for checking: all its kernels, for any block size. */
#ifndef SHOAL_CHECK_PROGRAM_H
#define SHOAL_CHECK_PROGRAM_H

#include "check/hooks.h"
#include "check/lines.h"
#include "device/cpu/cpu.h"

/* A __shared__ array or variable. */
typedef struct shoal_block_array {
    shoal_span name;
    size_t offset, size; /* in the module's thread-local storage */
    bool is_ours;        /* the prelude's, and so not judged */
} shoal_block_array;

/* A compiler's flag for whether block memory of a class has been constructed. */
typedef struct shoal_guard {
    size_t offset, array_offset; /* in the same storage; the latter SIZE_MAX if it has many */
} shoal_guard;

typedef struct shoal_checked_program {
    shoal_module *module;
    shoal_switchboard *switchboard;
    uintptr_t start;        /* of the loaded module */
    size_t extent, statics; /* as in elf.h */
    size_t anchor_offset;
    shoal_lines lines;
    shoal_block_array *arrays;
    size_t array_count;
    shoal_guard *guards;
    size_t guard_count;
} shoal_checked_program;

/* Compiles it on first use. It lasts as long as the program. */
shoal_status shoal_get_checked_program(shoal_program *program,
                                       const shoal_checked_program **checked);

#endif
