/* The cache of programs. Each case works in a new folder, which is also its home. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>

#include "store/cache.h"
#include "store/folder.h"
#include "support/expect.h"
#include "support/home.h"

enum { HOUR = 60 * 60, PROCESSES = 8, LARGE = 300 << 10 };

static const shoal_digest key = {{1}};
static const shoal_digest other_key = {{2}};
static char path[PATH_MAX];

static bool write_text(const shoal_digest *name, const char *text)
{
    return shoal_cache_write(name, text, strlen(text));
}

static void expect_text(const shoal_digest *name, const char *text)
{
    size_t size = 0;
    char *found = shoal_cache_read(name, &size);
    assert_non_null(found);
    assert_string_equal(found, text);
    assert_int_equal(size, strlen(text));
    free(found);
}

static void expect_miss(const shoal_digest *name)
{
    size_t size;
    char ignored[PATH_MAX];
    assert_null(shoal_cache_read(name, &size));
    assert_false(shoal_cache_find(name, ignored));
}

static void create_file(const char *name)
{
    int file = open(name, O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    assert_int_equal(write(file, "made", 4), 4);
    close(file);
}

static void set_age(const char *name, time_t seconds)
{
    struct timespec then = {.tv_sec = time(NULL) - seconds};
    assert_int_equal(utimensat(AT_FDCWD, name, (struct timespec[]){then, then}, 0), 0);
}

static void entries_come_back_as_bytes_or_files(void **state)
{
    (void)state;
    expect_miss(&key);
    assert_true(write_text(&key, "") && write_text(&other_key, "other"));
    expect_text(&key, "");
    create_file("built");
    assert_true(shoal_cache_write_file(&key, "built"));
    expect_text(&key, "made");
    expect_text(&other_key, "other");
    assert_false(shoal_cache_write_file(&key, "absent"));

    char start[5] = "";
    assert_true(shoal_cache_find(&key, path));
    int file = open(path, O_RDONLY);
    assert_int_equal(read(file, start, 4), 4);
    close(file);
    assert_string_equal(start, "made");
}

static void any_damage_is_a_miss_and_is_repaired(void **state)
{
    (void)state;
    const off_t file_bytes = 4 + SHOAL_DIGEST_BYTES;
    for (off_t at = 0; at < file_bytes; at++) {
        assert_true(write_text(&key, "text") && shoal_cache_find(&key, path));
        assert_int_equal(truncate(path, at), 0);
        expect_miss(&key);

        assert_true(write_text(&key, "text"));
        int file = open(path, O_RDWR);
        char byte = 0;
        assert_int_equal(pread(file, &byte, 1, at), 1);
        byte ^= 1;
        assert_int_equal(pwrite(file, &byte, 1, at), 1);
        close(file);
        expect_miss(&key);
    }
    char other_path[PATH_MAX];
    assert_true(write_text(&other_key, "text") && shoal_cache_find(&other_key, other_path));
    assert_int_equal(rename(other_path, path), 0);
    expect_miss(&key);
    assert_true(unlink(path) == 0 && mkfifo(path, S_IRWXU) == 0);
    expect_miss(&key);
    assert_true(write_text(&key, "text"));
    expect_text(&key, "text");
}

static void write_and_read(void *context)
{
    (void)context;
    for (int round = 0; round < 30; round++) {
        assert_true(write_text(&key, "the same from all"));
        expect_text(&key, "the same from all");
    }
}

static void processes_share_an_empty_cache(void **state)
{
    (void)state;
    setenv("SHOAL_CACHE_DIR", "a/b/c", 1);
    pid_t children[PROCESSES];
    for (int i = 0; i < PROCESSES; i++)
        children[i] = start_child(write_and_read, NULL);
    for (int i = 0; i < PROCESSES; i++)
        expect_child_to_pass(children[i]);
    assert_int_equal(count_files("a/b/c/programs/*"), 1);
}

static void the_least_recently_used_are_evicted(void **state)
{
    (void)state;
    static const char bytes[4 * LARGE];
    static const shoal_digest keys[] = {{{0}}, {{1}}, {{2}}, {{3}}};
    setenv("SHOAL_CACHE_MB", "1", 1);
    for (int i = 0; i < 3; i++) {
        assert_true(shoal_cache_write(&keys[i], bytes, LARGE) && shoal_cache_find(&keys[i], path));
        set_age(path, (time_t)(9 - i) * HOUR);
    }
    assert_true(shoal_cache_find(&keys[0], path));
    assert_true(shoal_cache_write(&keys[3], bytes, LARGE));
    assert_false(shoal_cache_write(&keys[1], bytes, sizeof bytes));
    for (int i = 0; i < 4; i++)
        assert_int_equal(shoal_cache_find(&keys[i], path), i != 1);
    setenv("SHOAL_CACHE_MB", "0", 1);
    assert_false(write_text(&key, ""));
    expect_miss(&keys[0]);
}

static void only_abandoned_work_is_cleared_up(void **state)
{
    (void)state;
    char fresh[PATH_MAX];
    char old[PATH_MAX];
    assert_true(shoal_make_work_folder(fresh) && shoal_make_work_folder(old));
    assert_true(shoal_join_path(path, old, "kernel.c"));
    create_file(path);
    create_file("cache/programs/notes");
    set_age(old, (time_t)48 * HOUR);
    set_age("cache/programs/notes", (time_t)48 * HOUR);
    assert_true(write_text(&key, ""));
    assert_int_equal(count_files(old), 0);
    assert_int_equal(count_files(fresh), 1);
    assert_int_equal(count_files("cache/programs/notes"), 1);
}

static void expect_private_folder(const char *name)
{
    struct stat facts;
    assert_true(write_text(&key, ""));
    assert_int_equal(stat(name, &facts), 0);
    assert_int_equal(facts.st_mode & (S_IRWXG | S_IRWXO), 0);
}

static void the_environment_names_the_folder(void **state)
{
    (void)state;
    setenv("XDG_CACHE_HOME", home, 1);
    expect_private_folder("cache/programs");
    setenv("SHOAL_CACHE_DIR", "", 1);
    expect_private_folder("shoal/programs");
    setenv("XDG_CACHE_HOME", "relative, and so ignored", 1);
    expect_private_folder(".cache/shoal/programs");
}

static void expect_to_work_without_cache(void)
{
    assert_false(write_text(&key, ""));
    expect_miss(&key);
    assert_true(shoal_make_work_folder(path));
    assert_int_equal(count_files("shoal-*"), 1);
    shoal_remove_work_folder(path);
    assert_int_equal(count_files("shoal-*"), 0);
}

static void a_folder_that_others_can_write_is_refused(void **state)
{
    (void)state;
    setenv("SHOAL_CACHE_DIR", "above/cache", 1);
    const char *folders[] = {"above", "above/cache", "above/cache/programs"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        assert_true(write_text(&key, ""));
        assert_int_equal(chmod(folders[i], S_IRWXU | S_IRWXO), 0);
        expect_to_work_without_cache();
        assert_int_equal(chmod(folders[i], S_IRWXU), 0);
    }
    assert_int_equal(chmod("above", S_IRWXU | S_IRWXO | S_ISVTX), 0);
    expect_text(&key, "");
}

static void no_home_is_no_failure(void **state)
{
    (void)state;
    create_file("cache");
    expect_to_work_without_cache();
    unsetenv("SHOAL_CACHE_DIR");
    assert_true(shoal_join_path(path, home, "absent"));
    setenv("HOME", path, 1);
    expect_to_work_without_cache();
    assert_int_equal(count_files("absent"), 0);
    unsetenv("HOME");
    expect_to_work_without_cache();
}

static void write_past_the_limit(void *context)
{
    (void)context;
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){8, 8}), 0);
    assert_false(write_text(&key, "more than eight bytes"));
}

static void a_limit_on_file_size_raises_no_signal(void **state)
{
    (void)state;
    expect_in_child(write_past_the_limit, NULL);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, enter_new_home, remove_home)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(entries_come_back_as_bytes_or_files),
        TEST(any_damage_is_a_miss_and_is_repaired),
        TEST(processes_share_an_empty_cache),
        TEST(the_least_recently_used_are_evicted),
        TEST(only_abandoned_work_is_cleared_up),
        TEST(the_environment_names_the_folder),
        TEST(a_folder_that_others_can_write_is_refused),
        TEST(no_home_is_no_failure),
        TEST(a_limit_on_file_size_raises_no_signal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
