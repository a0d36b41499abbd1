/* The pieces of C, and the kernels, in the pages on devices, the language and the ring. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include <shoal/cuda.h>
#include <shoal/shoal.h>

static shoal_device *cpu;
static shoal_queue *queue;

static void must(shoal_status status)
{
    if (status != SHOAL_OK) {
        (void)fprintf(stderr, "%s\n", shoal_last_error());
        abort();
    }
}

static shoal_buffer *buffer_of(const void *contents, size_t bytes)
{
    shoal_buffer *buffer = NULL;
    must(shoal_buffer_create(cpu, bytes, SHOAL_MEMORY_SHARED, contents, &buffer));
    return buffer;
}

static shoal_program *built(const char *path)
{
    shoal_program *program = NULL;
    must(shoal_program_build_file(cpu, path, NULL, &program));
    return program;
}

static void first_of_the_language(void)
{
    const float numbers[] = {1, 2, 3};
    shoal_buffer *x = buffer_of(numbers, sizeof numbers);
    shoal_buffer *sum = buffer_of(NULL, sizeof numbers);
    must(shoal_launch(queue, built("language.1.c"), "add", SHOAL_LAUNCH_SIZE(.grid = {2}),
                      SHOAL_ARGUMENTS(x, x, sum, 3)));
    must(shoal_queue_wait(queue));
    const float *sums = shoal_buffer_host(sum);
    assert(sums[0] == 2 && sums[1] == 4 && sums[2] == 6);
}

static void marks(void)
{
    const char *source = "__global__ void add(float *x, const float *y, size_t n) { *x += *y; }";
    shoal_program *program = NULL;
    must(shoal_program_build(cpu, source, NULL, &program));
    const size_t n = 1;
    shoal_buffer *x = buffer_of(&(float){0}, sizeof(float));
    shoal_buffer *y = buffer_of(&(float){1}, sizeof(float));
    shoal_mark *start = NULL;
    shoal_mark *end = NULL;
    double seconds = -1;
#include "devices.1.c"
    assert(seconds >= 0 && *(float *)shoal_buffer_host(x) > 0);
}

/* This needs a GPU, so it is only compiled and linked. tests/cuda makes the calls on a stand-in. */
void wrapping(shoal_device *device, void *stream, void *pointer, size_t bytes, shoal_buffer *buffer)
{
#include "devices.2.c"
}

static uint64_t used;

static void use(uint64_t value)
{
    used += value;
}

static const char *ring_on_the_host(void)
{
#include "ring.1.c"
    return NULL;
}

static void ring_in_a_kernel(void)
{
    const float numbers[] = {2, 0, 3, 4};
    shoal_buffer *x = buffer_of(numbers, sizeof numbers);
    shoal_buffer *found = buffer_of(NULL, shoal_ring_bytes(2));
    shoal_buffer *dropped = buffer_of(&(uint32_t){0}, sizeof(uint32_t));
    must(shoal_ring_init(shoal_buffer_host(found), shoal_ring_bytes(2), 2));
    must(shoal_launch(queue, built("ring.2.c"), "collect",
                      SHOAL_LAUNCH_SIZE(.items = 4, .block = {1}),
                      SHOAL_ARGUMENTS(x, 4, found, dropped)));
    must(shoal_queue_wait(queue));
    assert(shoal_ring_count(shoal_buffer_host(found)) == 2);
    assert(*(uint32_t *)shoal_buffer_host(dropped) == 1);
}

int main(void)
{
    must(shoal_device_open("cpu", &cpu));
    must(shoal_queue_create(cpu, &queue));
    first_of_the_language();
    marks();
    const char *failure = ring_on_the_host();
    assert(failure == NULL && used == 42);
    ring_in_a_kernel();
}
