/* In place of the CPU prelude's trampoline: it runs one thread. */
SHOAL_EXPORT __attribute__((no_sanitize_thread)) void
SHOAL_ENTRY(const shoal_cpu_launch *shoal_launch, const shoal_cpu_stacks *shoal_stacks,
            uint64_t shoal_block, uint64_t shoal_end)
{
    SHOAL_CALL(shoal_launch->arguments);
}

#undef SHOAL_ENTRY
#undef SHOAL_WORDS
#undef SHOAL_CALL
