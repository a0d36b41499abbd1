/* What the library passes to a compiled kernel. The library includes this file, and it is the first
 * of the CPU prelude, whose parts are joined in the order of device/cpu/source.c.
 *
 * Images hold code that was compiled against it, so nothing here may change, and structs may only
 * grow at their ends. */
#ifndef SHOAL_LANG_PRELUDES_CPU_ABI_H
#define SHOAL_LANG_PRELUDES_CPU_ABI_H

enum {
    SHOAL_CPU_BLOCK_THREADS = 1024,
    SHOAL_CPU_BLOCK_MEMORY = 256 * 1024,
    SHOAL_CPU_SCHEDULER_BYTES = 128 * 1024, /* for the saved registers of a block's fibers */
    SHOAL_CPU_STAGGER_BYTES = 4096          /* the top of each stack, which a fiber may skip */
};

typedef struct shoal_cpu_launch {
    const __UINT64_TYPE__ *arguments; /* a word each, which starts with the value */
    __UINT32_TYPE__ grid[3];
    /* Block memory is the module's thread-local storage: this many bytes, and the variable
     * shoal_anchor lies at this offset in them. */
    __SIZE_TYPE__ storage_bytes;
    __SIZE_TYPE__ anchor_offset;
    __UINT32_TYPE__ block[3];
} shoal_cpu_launch;

typedef struct shoal_cpu_stacks {
    /* After its bytes come SHOAL_CPU_BLOCK_MEMORY more, for an image's extern __shared__. */
    void *scheduler;
    char *first_top; /* the end of the first stack */
    __SIZE_TYPE__ stride;
} shoal_cpu_stacks;

/* shoal_prepare_thread, which a thread calls before any entry so that its storage exists. Kernels
 * take finding it to preserve all registers, but the first time, glibc before 2.40 doesn't. */
typedef void *shoal_cpu_preparation(void);

/* Runs the blocks from `first` to before `end`, counted with x fastest. Only a kernel that runs on
 * fibers, or one of an image with extern __shared__, reads `stacks`. */
typedef void shoal_cpu_entry(const shoal_cpu_launch *launch, const shoal_cpu_stacks *stacks,
                             __UINT64_TYPE__ first, __UINT64_TYPE__ end);

#endif
