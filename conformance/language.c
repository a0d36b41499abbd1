#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "topics.h"

static void qualifiers(trial *t)
{
    const int32_t *in = new_counting_array(t, THREADS);
    int32_t *out = new_array(t, THREADS, sizeof *out);
    launch(t, "qualifiers", BLOCKS(1), SHOAL_ARGUMENTS(at(t, out), at(t, in)));
    for (size_t i = 0; i < THREADS; i++)
        REQUIRE_ELEMENT(t, out, i, 2 * i + 1);
}

static void preprocessor(trial *t)
{
    int32_t *out = new_array(t, 3, sizeof *out);
    launch(t, "preprocessor", ONE_THREAD, SHOAL_ARGUMENTS(at(t, out), 6));
    REQUIRE_ELEMENT(t, out, 0, (4 * 8 + 9) * sizeof *out);
    REQUIRE_ELEMENT(t, out, 1, 49);
    REQUIRE_ELEMENT(t, out, 2, 42);
}

static void sized_scalars(trial *t)
{
    static const int64_t expected[] = {INT8_MIN,  INT64_MIN, UINT8_MAX,  INT32_MIN,
                                       INT16_MIN, -1,        UINT16_MAX, UINT32_MAX};
    enum { COUNT = sizeof expected / sizeof expected[0] };
    int64_t *out = new_array(t, COUNT, sizeof *out);
    launch(t, "sized_scalars", ONE_THREAD,
           SHOAL_ARGUMENTS(INT8_MIN, INT64_MIN, UINT8_MAX, INT32_MIN, INT16_MIN, UINT64_MAX,
                           UINT16_MAX, UINT32_MAX, at(t, out)));
    for (size_t i = 0; i < COUNT; i++)
        REQUIRE_ELEMENT(t, out, i, expected[i]);
}

static void plain_scalars(trial *t)
{
    static const int64_t expected[] = {1,   INT64_C(1) << 40, 'c',  INT64_MAX,  -3,    -2,
                                       200, INT64_MIN,        -300, UINT32_MAX, 40000, -5,
                                       -6};
    enum { COUNT = sizeof expected / sizeof expected[0] };
    int64_t *out = new_array(t, COUNT, sizeof *out);
    float *real = new_array(t, 1, sizeof *real);
    launch(t, "plain_scalars", ONE_THREAD,
           SHOAL_ARGUMENTS(true, INT64_C(1) << 40, 'c', INT64_MAX, -3, UINT64_MAX - 1, 200,
                           INT64_MIN, -300, UINT32_MAX, 40000, -5, UINT64_MAX - 5, 0.1, at(t, out),
                           at(t, real)));
    for (size_t i = 0; i < COUNT; i++)
        REQUIRE_ELEMENT(t, out, i, expected[i]);
    REQUIRE(t, *real == 0.1F, "the float is %.9g, not 0.1", *real);
}

static void enums(trial *t)
{
    int32_t *out = new_array(t, 1, sizeof *out);
    launch(t, "enums", ONE_THREAD, SHOAL_ARGUMENTS(-1, at(t, out), 3));
    REQUIRE_ELEMENT(t, out, 0, -3);
}

static void vectors(trial *t)
{
    const int32_t *in = new_counting_array(t, (size_t)4 * THREADS);
    float *out = new_array(t, THREADS, 2 * sizeof *out);
    launch(t, "vectors", BLOCKS(1), SHOAL_ARGUMENTS(at(t, in), at(t, out)));
    for (size_t i = 0; i < THREADS; i++) {
        REQUIRE_ELEMENT(t, out, 2 * i, 8 * (THREADS - 1 - i) + 3);
        REQUIRE_ELEMENT(t, out, 2 * i + 1, 4 + 8 + 16 + 16);
    }
}

static void structs(trial *t)
{
    struct segment {
        struct {
            int16_t x;
            int64_t y;
        } ends[2];
        uint8_t tag;
    } *segments = new_array(t, THREADS, sizeof *segments);
    for (int i = 0; i < THREADS; i++)
        segments[i] = (struct segment){{{(int16_t)-i, (int64_t)i << 40}}, (uint8_t)(3 * i)};
    launch(t, "structs", BLOCKS(1), SHOAL_ARGUMENTS(at(t, segments)));
    for (size_t i = 0; i < THREADS; i++) {
        const int64_t from = THREADS - 1 - (int64_t)i;
        require_equal(t, "tag of segments", i, segments[i].tag, 3 * from);
        require_equal(t, "moved x of segments", i, segments[i].ends[1].x, 2 * from);
        require_equal(t, "moved y of segments", i, segments[i].ends[1].y, (from << 40) - 3 * from);
    }
}

static void reserved_names(trial *t)
{
    int32_t *out = new_array(t, THREADS, sizeof *out);
    launch(t, "dot", BLOCKS(1), SHOAL_ARGUMENTS(at(t, out), 9));
    for (size_t i = 0; i < THREADS; i++)
        REQUIRE_ELEMENT(t, out, i, (9 + 1) * 3 + 4 * 5);
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static void integers(trial *t)
{
    enum { RESULTS = 8 };
    uint32_t *in = new_array(t, THREADS, sizeof *in);
    int64_t *out = new_array(t, THREADS * RESULTS, sizeof *out);
    in[1] = UINT32_MAX;
    for (size_t i = 2; i < THREADS; i++)
        in[i] = (uint32_t)scrambled(i) >> (i < 32 ? i : 0);
    launch(t, "integers", BLOCKS(1), SHOAL_ARGUMENTS(at(t, in), at(t, out)));
    for (size_t i = 0; i < THREADS; i++) {
        const uint32_t bits = in[i];
        const int64_t wide = (int64_t)bits * 1000003;
        const int64_t expected[RESULTS] = {
            __builtin_popcount(bits), bits == 0 ? 32 : __builtin_clz(bits),
            least((int32_t)bits, 7),  -least(-(int64_t)(int32_t)bits, 7),
            least(bits, 7),           -least(-wide, -(INT64_C(1) << 50)),
            bits % 2 != 0 ? 8 : 9,    wide >> 20};
        for (size_t j = 0; j < RESULTS; j++)
            REQUIRE_ELEMENT(t, out, i * RESULTS + j, expected[j]);
    }
}

/* A stream that goes to a temporary file. Nothing may end the case until it is given back. */
typedef struct capture {
    FILE *stream;
    FILE *file;
    int original;
    char text[128];
} capture;

static capture begin_capture(trial *t, FILE *stream)
{
    FILE *file = tmpfile();
    if (file == NULL)
        skip(t, "no temporary file can be made");
    (void)fflush(stream);
    const capture taken = {stream, file, dup(fileno(stream)), ""};
    (void)dup2(fileno(file), fileno(stream));
    return taken;
}

static void end_capture(capture *taken)
{
    (void)fflush(taken->stream);
    (void)dup2(taken->original, fileno(taken->stream));
    (void)close(taken->original);
    const ssize_t length = pread(fileno(taken->file), taken->text, sizeof taken->text - 1, 0);
    taken->text[length > 0 ? length : 0] = '\0';
    (void)fclose(taken->file);
}

static void print(trial *t)
{
    capture output = begin_capture(t, stdout);
    shoal_status status = shoal_launch(t->queue, t->program, "print", BLOCKS(1),
                                       SHOAL_ARGUMENTS(-7, 1.5, INT64_C(1) << 40));
    if (status == SHOAL_OK)
        status = shoal_queue_wait(t->queue);
    end_capture(&output);
    require_ok(t, status);
    REQUIRE(t, strcmp(output.text, "thread 3: -7 1.50 1099511627776 local half\n") == 0,
            "the kernel printed '%s'", output.text);
}

static void compile_error(trial *t)
{
    static const char source[] = "#define TWO 2\n"
                                 "__global__ void wrong(int *x)\n"
                                 "{\n"
                                 "    x[0] = TWO + undeclared;\n"
                                 "}\n";
    shoal_program *program = NULL;
    capture noise = begin_capture(t, stderr); /* some drivers print "1 error generated." */
    const shoal_status status = shoal_program_build(
        t->device, source, SHOAL_BUILD_OPTIONS(.file_name = "wrong.cu"), &program);
    end_capture(&noise);
    shoal_program_release(program);
    require_refusal(t, status, "undeclared");
    require_refusal(t, status,
                    strstr(shoal_last_error(), "wrong.cu(") ? "wrong.cu(4)" : "wrong.cu:4");
    REQUIRE(t, status == SHOAL_ERROR_COMPILE, "the status is %d", status);
}

const trial_case language_cases[] = {
    {"qualifiers", qualifiers},
    {"preprocessor", preprocessor},
    {"sized-scalars", sized_scalars},
    {"plain-scalars", plain_scalars},
    {"enums", enums},
    {"vectors", vectors},
    {"structs", structs},
    {"reserved-names", reserved_names},
    {"integers", integers},
    {"printf", print},
    {"compile-error", compile_error},
    {NULL, NULL},
};
