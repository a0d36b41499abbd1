/* The files of saved tuning. samples/ has one of version 1, which every later shoal must read. */
#include <sys/stat.h>
#include <time.h>

#include "store/cache.h"
#include "store/file.h"
#include "store/tuning.h"
#include "support/expect.h"
#include "support/home.h"

enum { PROCESSES = 8 };

static const shoal_device_info gpu = {
    .name = "Sample GPU", .driver = "Sample driver 1.0", .cores = 8};
static const shoal_tuning_subject add = {&gpu, "kernel add", {{1}}};
static shoal_tuning found;
static char path[PATH_MAX];

static size_t count_entries(const shoal_tuning_subject *subject)
{
    shoal_tuning_read(subject, &found);
    return found.count;
}

static bool save(const shoal_tuning_subject *subject, const char *name, int64_t value)
{
    shoal_tuning changes = {0};
    assert_true(shoal_tuning_set(&changes, name, &value, 1));
    return shoal_tuning_save(subject, &changes);
}

static void put(const char *text, size_t size)
{
    FILE *file = fopen(path, "w");
    assert_true(file && fwrite(text, 1, size, file) == size && fclose(file) == 0);
}

/* Puts the sample in the store, and sets `path`. The caller frees its text. */
static char *install_sample(size_t *size)
{
    enum { MOST_BYTES = 1000 };
    glob_t files = {0};
    assert_int_equal(glob(SAMPLES "/*", 0, NULL, &files), 0);
    char *text = malloc(MOST_BYTES);
    FILE *file = fopen(files.gl_pathv[0], "r");
    assert_true(text && file);
    *size = fread(text, 1, MOST_BYTES, file);
    assert_true(fclose(file) == 0 && mkdir("cache", 0700) == 0 && mkdir("cache/tuning", 0700) == 0);
    (void)snprintf(path, sizeof path, "cache/tuning%s", strrchr(files.gl_pathv[0], '/'));
    globfree(&files);
    put(text, *size);
    return text;
}

static void version_1_is_read_and_written(void **state)
{
    (void)state;
    size_t size = 0;
    char *text = install_sample(&size);
    assert_int_equal(count_entries(&add), 3);
    assert_int_equal(shoal_tuning_get(&found, "items 1048576 shared 0", 0), 128);
    assert_true(shoal_tuning_get(&found, "TILE", 0) == INT64_MIN);
    assert_int_equal(shoal_tuning_get(&found, "tile", 7), 7);
    assert_memory_equal(found.entries[1].numbers, ((int64_t[]){16, 16, 1, 64, 32, 1}), 48);

    assert_true(unlink(path) == 0 && shoal_tuning_save(&add, &found));
    size_t written_size = 0;
    char *written = shoal_read_own_file(path, size, &written_size);
    assert_int_equal(written_size, size);
    assert_memory_equal(written, text, size);
    free(written);
    free(text);
}

static void another_device_driver_or_code_finds_nothing(void **state)
{
    (void)state;
    assert_true(save(&add, "a", 1));
    shoal_device_info others[] = {gpu, gpu, gpu};
    others[0].name = "Other GPU";
    others[1].driver = "Sample driver 1.1";
    others[2].cores = 4;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_int_equal(count_entries(&(shoal_tuning_subject){&others[i], add.name, add.code}), 0);
    assert_int_equal(count_entries(&(shoal_tuning_subject){&gpu, add.name, {{2}}}), 0);
    assert_int_equal(count_entries(&(shoal_tuning_subject){&gpu, "kernel sum", add.code}), 0);
    assert_int_equal(count_entries(&add), 1);
}

static void any_damage_reads_as_nothing_and_is_repaired_by_saving(void **state)
{
    (void)state;
    size_t size = 0;
    char *text = install_sample(&size);
    for (size_t at = 0; at < size; at++) {
        put(text, at);
        assert_int_equal(count_entries(&add), 0);
        text[at] ^= 1;
        put(text, size);
        assert_int_equal(count_entries(&add), 0);
        text[at] ^= 1;
    }
    free(text);
    assert_true(unlink(path) == 0 && mkfifo(path, 0600) == 0);
    assert_int_equal(count_entries(&add), 0);
    assert_true(save(&add, "a", 1));
    assert_int_equal(count_entries(&add), 1);
}

static void entries_are_replaced_and_the_oldest_make_room(void **state)
{
    (void)state;
    uint64_t generation = shoal_tuning_generation();
    for (int i = 0; i <= SHOAL_TUNING_ENTRIES; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "n%d", i);
        assert_true(save(&add, name, i) && save(&add, "kept", -i));
    }
    assert_int_equal(count_entries(&add), SHOAL_TUNING_ENTRIES);
    assert_true(shoal_tuning_get(&found, "kept", 0) == -SHOAL_TUNING_ENTRIES);
    assert_true(shoal_tuning_get(&found, "n1", 0) == 0 && shoal_tuning_get(&found, "n2", 0) == 2);
    assert_true(shoal_tuning_generation() > generation);
    assert_false(shoal_is_tuning_name("") || shoal_is_tuning_name("a=b") ||
                 shoal_is_tuning_name("a\nb"));
}

int __real_nanosleep(const struct timespec *pause, struct timespec *left);
int __wrap_nanosleep(const struct timespec *pause, struct timespec *left);

/* A writer stops waiting for the lock after a second, which a busy disk may take. Here its later
 * pauses are longer. */
int __wrap_nanosleep(const struct timespec *pause, struct timespec *left)
{
    enum { SHORT_PAUSES = 100 };
    static const struct timespec long_pause = {.tv_nsec = 200000000};
    static unsigned pauses;
    return __real_nanosleep(pauses++ < SHORT_PAUSES ? pause : &long_pause, left);
}

static void save_own_entry(void *name)
{
    assert_true(save(&add, name, 1));
    assert_true(count_entries(&add) > 0);
}

static void writers_at_once_keep_each_others_entries(void **state)
{
    (void)state;
    pid_t children[PROCESSES];
    for (int i = 0; i < PROCESSES; i++)
        children[i] = start_child(save_own_entry, (char[]){(char)('a' + i), '\0'});
    for (int i = 0; i < PROCESSES; i++)
        expect_child_to_pass(children[i]);
    assert_int_equal(count_entries(&add), PROCESSES);
    assert_int_equal(count_files("cache/tuning/*"), 1);
}

static void trimming_the_programs_leaves_it(void **state)
{
    (void)state;
    static const char large[700 << 10];
    setenv("SHOAL_CACHE_MB", "1", 1);
    assert_true(save(&add, "a", 1));
    for (unsigned char i = 0; i < 3; i++)
        assert_true(shoal_cache_write(&(shoal_digest){{i}}, large, sizeof large));
    assert_int_equal(count_files("cache/programs/*"), 1);
    setenv("SHOAL_CACHE_MB", "0", 1);
    assert_int_equal(count_entries(&add), 1);
}

static void having_nowhere_to_save_is_harmless(void **state)
{
    (void)state;
    assert_int_equal(count_entries(&add), 0);
    assert_int_equal(count_files("*"), 0);
    setenv("SHOAL_CACHE_DIR", "/dev/null/cache", 1);
    assert_true(!save(&add, "a", 1) && count_entries(&add) == 0);
    unsetenv("SHOAL_CACHE_DIR");
    unsetenv("HOME");
    assert_true(!save(&add, "a", 1) && count_entries(&add) == 0);
    assert_string_equal(shoal_last_error(), "");
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, enter_new_home, remove_home)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(version_1_is_read_and_written),
        CASE(another_device_driver_or_code_finds_nothing),
        CASE(any_damage_reads_as_nothing_and_is_repaired_by_saving),
        CASE(entries_are_replaced_and_the_oldest_make_room),
        CASE(writers_at_once_keep_each_others_entries),
        CASE(trimming_the_programs_leaves_it),
        CASE(having_nowhere_to_save_is_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
