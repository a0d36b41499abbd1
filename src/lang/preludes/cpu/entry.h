/* A kernel's trampoline: a shoal_cpu_entry. It follows the user's text, once for each kernel, after
 *   SHOAL_ENTRY        its name
 *   SHOAL_WORDS        the number of arguments
 *   SHOAL_CALL(words)  the call of the kernel
 * The whole kernel is inlined into it. */
#if SHOAL_FIBERS

SHOAL_FLATTEN static void shoal_fiber_main(shoal_fiber *shoal_self)
{
    shoal_begin_fiber(shoal_self);
    for (;;) {
        SHOAL_CALL(shoal_arguments);
        shoal_end_thread();
    }
}

SHOAL_EXPORT void SHOAL_ENTRY(const shoal_cpu_launch *launch, const shoal_cpu_stacks *stacks,
                              uint64_t first, uint64_t end)
{
    shoal_begin_blocks(launch, first);
    shoal_take_block_memory(stacks);
    shoal_arguments = launch->arguments;
    shoal_run_on_fibers(shoal_fiber_main, stacks, end - first);
}

#else

/* The names are prefixed so that they hide no kernel. */
SHOAL_EXPORT SHOAL_FLATTEN void SHOAL_ENTRY(const shoal_cpu_launch *shoal_launch,
                                            const shoal_cpu_stacks *shoal_stacks,
                                            uint64_t shoal_block, uint64_t shoal_end)
{
    uint64_t shoal_words[SHOAL_WORDS + 1]; /* a copy, which the kernel's stores can't change */
    for (int shoal_i = 0; shoal_i < SHOAL_WORDS; shoal_i++)
        shoal_words[shoal_i] = shoal_launch->arguments[shoal_i];
    shoal_begin_blocks(shoal_launch, shoal_block);
    shoal_take_block_memory(shoal_stacks);
    for (; shoal_block < shoal_end; shoal_block++, shoal_next_block()) {
        SHOAL_FOR_EACH_THREAD(SHOAL_CALL(shoal_words));
    }
}

#endif

#undef SHOAL_ENTRY
#undef SHOAL_WORDS
#undef SHOAL_CALL
