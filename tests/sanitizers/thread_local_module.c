/* A library with a thread-local block, as every driver and compiled kernel has. */
void *thread_local_block(void);

void *thread_local_block(void)
{
    static _Thread_local void *block;
    return (void *)&block;
}
