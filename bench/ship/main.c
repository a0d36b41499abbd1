/* Shipped kernels beside the same ones compiled at run time, as a Markdown table. Their rounds are
 * interleaved, the least CPU time of each counts, and all results must be equal. */
#include <shoal/shoal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

extern const shoal_image plain_image, sized_image;

enum { SIDE = 1024, COUNT = SIDE * SIDE, ROUNDS = 15 };
enum { BUILT, PLAIN, SIZED, PROGRAMS };

typedef struct launch {
    const char *kernel;
    uint32_t grid[2], block[2];
} launch;

static const launch launches[] = {
    {"scale", {COUNT / 256, 1}, {256, 1}},
    {"scale", {COUNT / 128, 1}, {128, 1}},
    {"scale_rows", {SIDE, 1}, {1, 1}},
    {"stencil", {SIDE / 16, SIDE / 16}, {16, 16}},
    {"reduce", {COUNT / 256, 1}, {256, 1}},
    {"shuffle", {COUNT / 128, 1}, {128, 1}},
    {"transpose", {SIDE / 16, SIDE / 16}, {16, 16}},
};

static shoal_queue *queue;
static shoal_buffer *input, *output;
static uint32_t numbers[PROGRAMS][COUNT];

static void require(shoal_status status)
{
    if (status == SHOAL_OK)
        return;
    (void)fprintf(stderr, "%s\n", shoal_last_error());
    exit(EXIT_FAILURE);
}

static double time_launch(shoal_program *program, const launch *what, uint32_t *result)
{
    require(shoal_buffer_fill(queue, output, 0, 0, sizeof *numbers));
    require(shoal_queue_wait(queue));
    const clock_t start = clock();
    require(shoal_launch(queue, program, what->kernel,
                         SHOAL_LAUNCH_SIZE(.grid = {what->grid[0], what->grid[1]},
                                           .block = {what->block[0], what->block[1]}),
                         SHOAL_ARGUMENTS(input, output)));
    require(shoal_queue_wait(queue));
    const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    require(shoal_buffer_read(queue, output, 0, result, sizeof *numbers));
    require(shoal_queue_wait(queue));
    return seconds;
}

static bool print_row(shoal_program *const *programs, const launch *what)
{
    double least[PROGRAMS] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < PROGRAMS; i++) {
            const double seconds = time_launch(programs[i], what, numbers[i]);
            least[i] = round == 0 || seconds < least[i] ? seconds : least[i];
            if (memcmp(numbers[i], numbers[BUILT], sizeof *numbers) != 0)
                return false;
        }
    }
    printf("| %s | %u x %u | %.2f | %.2fx | %.2fx |\n", what->kernel, what->block[0],
           what->block[1], least[BUILT] * 1e9 / COUNT, least[BUILT] / least[PLAIN],
           least[BUILT] / least[SIZED]);
    return true;
}

int main(void)
{
    shoal_device *device = NULL;
    shoal_program *programs[PROGRAMS] = {NULL};
    for (uint32_t i = 0; i < COUNT; i++)
        numbers[BUILT][i] = i * i;
    require(shoal_device_open("cpu", &device));
    require(shoal_queue_create(device, &queue));
    require(shoal_buffer_create(device, sizeof *numbers, SHOAL_MEMORY_DEVICE, numbers, &input));
    require(shoal_buffer_create(device, sizeof *numbers, SHOAL_MEMORY_DEVICE, NULL, &output));
    require(shoal_program_build_file(device, KERNELS, NULL, &programs[BUILT]));
    require(shoal_program_load(device, &plain_image, &programs[PLAIN]));
    require(shoal_program_load(device, &sized_image, &programs[SIZED]));
    puts("| Kernel | Block | Compiled at run time, ns a number | Shipped, speed | With --block, "
         "speed (target 0.9x) |\n"
         "|---|---|---|---|---|");
    for (size_t i = 0; i < sizeof launches / sizeof *launches; i++) {
        if (!print_row(programs, &launches[i])) {
            (void)fprintf(stderr, "%s: the results differ\n", launches[i].kernel);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
