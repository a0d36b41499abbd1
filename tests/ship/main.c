/* A customer's program: launches the images of kernels.cu and templates.cu on the device that its
 * argument names, and prints a line for each image. */
#include <shoal/shoal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const shoal_image kernels_image, templates_image;

enum { BLOCKS = 5, MOST = BLOCKS * 1024, SHARED_BYTES = 8192 };

static shoal_device *device;
static shoal_queue *queue;
static shoal_buffer *in, *out;
static int counting[MOST], got[MOST];

#define REQUIRE(condition) require(condition, #condition)
#define OK(call) require((call) == SHOAL_OK, #call)

static void require(bool condition, const char *text)
{
    if (condition)
        return;
    printf("failed: %s\n%s\n", text, shoal_last_error());
    exit(EXIT_FAILURE);
}

static void fetch(shoal_buffer *buffer, void *bytes, size_t size)
{
    OK(shoal_buffer_read(queue, buffer, 0, bytes, size));
    OK(shoal_queue_wait(queue));
}

static int try_block(shoal_program *program, uint32_t x, uint32_t y, uint32_t z)
{
    const int threads = (int)(x * y * z);
    const shoal_launch_size *size =
        SHOAL_LAUNCH_SIZE(.grid = {BLOCKS}, .block = {x, y, z}, .shared_bytes = SHARED_BYTES);
    OK(shoal_launch(queue, program, "places", size, SHOAL_ARGUMENTS(out)));
    OK(shoal_launch(queue, program, "reverse", size, SHOAL_ARGUMENTS(out)));
    fetch(out, got, sizeof got);
    for (int i = 0; i < BLOCKS * threads; i++) {
        const uint32_t rank = (uint32_t)(threads - 1 - i % threads);
        REQUIRE(got[i] == (int)(rank % x + rank / x % y * 10 + rank / x / y * 100));
    }

    static double scaled[1000];
    const float a = 1 + 0x1p-12F;
    const float b = 1 + 0x1p-11F;
    const shoal_argument members[] = {SHOAL_ARGUMENT(in), SHOAL_ARGUMENT(1000),
                                      SHOAL_ARGUMENT(0.5)};
    OK(shoal_launch(
        queue, program, "scaled",
        SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {x, y, z}, .shared_bytes = SHARED_BYTES),
        SHOAL_ARGUMENTS(shoal_members_argument(members, 3), out, a, b)));
    fetch(out, scaled, sizeof scaled);
    for (int i = 0; i < 1000; i++)
        REQUIRE(scaled[i] == i * 0.5);
    return BLOCKS * threads;
}

static void try_kernels(shoal_program *program)
{
    static const uint32_t blocks[][3] = {{1, 1, 1}, {7, 1, 1},  {256, 1, 1}, {1024, 1, 1},
                                         {5, 3, 2}, {1, 33, 1}, {8, 8, 1}};
    int expected = 0;
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        expected += try_block(program, blocks[i][0], blocks[i][1], blocks[i][2]);
    shoal_buffer *calls = NULL;
    OK(shoal_program_variable(program, "calls", &calls));
    fetch(calls, got, sizeof *got);
    REQUIRE(got[0] == expected);
    shoal_buffer_release(calls);

    REQUIRE(shoal_program_kernel_count(program) == 3);
    const shoal_parameter_info *span = shoal_program_kernel_at(program, 2)->parameters[0];
    REQUIRE(span->member_count == 3 && span->members[2]->offset == 16);
    REQUIRE(strcmp(span->members[0]->spelling, "const int *") == 0);
}

#ifndef WITHOUT_TEMPLATES
static void try_templates(shoal_program *program)
{
    for (int threads = 32; threads <= 1024; threads += 32) {
        OK(shoal_launch(queue, program, "sums::total<int, 3>",
                        SHOAL_LAUNCH_SIZE(.grid = {BLOCKS}, .block = {(uint32_t)threads},
                                          .shared_bytes = sizeof(int)),
                        SHOAL_ARGUMENTS(in, out)));
        fetch(out, got, sizeof got);
        for (int i = 0; i < BLOCKS; i++)
            REQUIRE(got[i] == 3 * (i * threads * threads + threads * (threads - 1) / 2));
    }
}
#endif

static void try_image(const char *name, const shoal_image *image, void attempt(shoal_program *))
{
    shoal_program *program = NULL;
    shoal_status status = shoal_program_load(device, image, &program);
    if (status == SHOAL_OK)
        attempt(program);
    REQUIRE(status == SHOAL_OK || status == SHOAL_ERROR_UNSUPPORTED);
    printf("%s: %s\n", name, status == SHOAL_OK ? "right" : shoal_last_error());
    shoal_program_release(program);
}

int main(int count, char **arguments)
{
    for (int i = 0; i < MOST; i++)
        counting[i] = i;
    OK(shoal_device_open(count > 1 ? arguments[1] : "cpu", &device));
    OK(shoal_queue_create(device, &queue));
    OK(shoal_buffer_create(device, sizeof counting, SHOAL_MEMORY_DEVICE, counting, &in));
    OK(shoal_buffer_create(device, sizeof counting, SHOAL_MEMORY_DEVICE, counting, &out));
    try_image("kernels", &kernels_image, try_kernels);
#ifndef WITHOUT_TEMPLATES
    try_image("templates", &templates_image, try_templates);
#endif
    shoal_buffer_release(in);
    shoal_buffer_release(out);
    shoal_queue_release(queue);
    shoal_device_release(device);
    return EXIT_SUCCESS;
}
