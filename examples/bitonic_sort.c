/* The textbook bitonic sort, with a launch for each pass: bitonic_sort [SELECTOR [EXPONENT]]
 *
 * It sorts 2^EXPONENT floats, to show many launches on one queue. To sort real data, call
 * shoal_sort, which takes any length, orders NaNs, and is far faster. */
#include <shoal/shoal.h>
#include <stdio.h>
#include <stdlib.h>

/* Each thread orders one pair of keys that are `stride` apart. Runs of length `run` go up and down
 * in turn, so that two neighbours can be merged into one of twice the length. */
static const char source[] =
    "__global__ void pass(float *keys, size_t pairs, size_t run, size_t stride)\n"
    "{\n"
    "    size_t pair = (size_t)blockIdx.x * blockDim.x + threadIdx.x;\n"
    "    if (pair >= pairs)\n"
    "        return;\n"
    "    size_t low = 2 * pair - (pair & (stride - 1));\n"
    "    float a = keys[low], b = keys[low + stride];\n"
    "    if ((a > b) == ((low & run) == 0)) {\n"
    "        keys[low] = b;\n"
    "        keys[low + stride] = a;\n"
    "    }\n"
    "}\n";

/* A queue runs its launches in order, so no pass needs a wait of its own. */
static bool queue_passes(shoal_queue *queue, shoal_program *program, shoal_buffer *keys, size_t n)
{
    for (size_t run = 2; run <= n; run *= 2) {
        for (size_t stride = run / 2; stride > 0; stride /= 2) {
            if (shoal_launch(queue, program, "pass", SHOAL_LAUNCH_SIZE(.items = n / 2),
                             SHOAL_ARGUMENTS(keys, n / 2, run, stride)))
                return false;
        }
    }
    return true;
}

static bool bitonic_sort(const char *selector, float *keys, size_t n)
{
    const size_t bytes = n * sizeof *keys;
    shoal_device *device = NULL;
    shoal_queue *queue = NULL;
    shoal_program *program = NULL;
    shoal_buffer *buffer = NULL;
    const bool failed = shoal_device_open(selector, &device) ||
                        shoal_queue_create(device, &queue) ||
                        shoal_program_build(device, source, NULL, &program) ||
                        shoal_buffer_create(device, bytes, SHOAL_MEMORY_DEVICE, keys, &buffer) ||
                        !queue_passes(queue, program, buffer, n) ||
                        shoal_buffer_read(queue, buffer, 0, keys, bytes) || shoal_queue_wait(queue);
    shoal_buffer_release(buffer);
    shoal_program_release(program);
    shoal_queue_release(queue);
    shoal_device_release(device);
    return !failed;
}

int main(int argc, char **argv)
{
    const unsigned long exponent = argc > 2 ? strtoul(argv[2], NULL, 10) : 16;
    if (exponent < 1 || exponent > 30) {
        fputs("The exponent must be from 1 to 30.\n", stderr);
        return 2;
    }
    const size_t n = (size_t)1 << exponent;
    float *keys = malloc(2 * n * sizeof *keys);
    if (keys == NULL) {
        fputs("Out of memory.\n", stderr);
        return 1;
    }
    float *expected = keys + n;
    uint32_t state = 1;
    for (size_t i = 0; i < n; i++) {
        state = state * 1664525 + 1013904223;
        keys[i] = expected[i] = (float)(state >> 8);
    }

    const char *problem = NULL;
    if (!bitonic_sort(argc > 1 ? argv[1] : "auto", keys, n) ||
        shoal_sort(expected, n, SHOAL_F32, NULL))
        problem = shoal_last_error();
    for (size_t i = 0; i < n && problem == NULL; i++) {
        if (keys[i] != expected[i])
            problem = "The result differs from that of shoal_sort.";
    }
    if (problem != NULL)
        fprintf(stderr, "%s\n", problem);
    else
        printf("sorted %zu keys, from %.0f to %.0f\n", n, keys[0], keys[n - 1]);
    free(keys);
    return problem != NULL;
}
