/* Reading CPU quotas and limits on memory, from made-up trees of /proc and /sys. */
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/cgroup.h"
#include "harness.h"

#define V2_MOUNT "30 24 0:26 / /cg rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
#define TREE_TEST(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

static int make_root(void **state)
{
    static char root[PATH_MAX];
    (void)snprintf(root, sizeof root, "cgroup-tree-XXXXXX");
    *state = mkdtemp(root);
    return *state == NULL;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts;
    (void)kind;
    (void)place;
    return remove(path);
}

static int remove_root(void **state)
{
    return nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *root, const char *name, const char *text)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = strchr(path, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, S_IRWXU);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

static void put_proc(const char *root, const char *mounts, const char *cgroups)
{
    put(root, "proc/self/mountinfo", mounts);
    put(root, "proc/self/cgroup", cgroups);
}

static void rounds_up_and_ignores_what_is_no_quota(void **state)
{
    static const struct {
        const char *cpu_max;
        uint32_t cpus;
    } cases[] = {
        {"200000 100000\n", 2},
        {"200001 100000\n", 3},
        {"1000 100000\n", 1},
        {"150000 50000", 3},
        {"max 100000\n", SHOAL_NO_QUOTA},
        {"100000 0\n", SHOAL_NO_QUOTA},
        {"100000\n", SHOAL_NO_QUOTA},
        {"", SHOAL_NO_QUOTA},
        {"99999999999999999999 1\n", SHOAL_NO_QUOTA},
    };
    put_proc(*state, V2_MOUNT, "0::/\n");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put(*state, "cg/cpu.max", cases[i].cpu_max);
        assert_int_equal(shoal_cgroup_quota(*state), cases[i].cpus);
    }
}

static void takes_the_least_of_the_ancestors(void **state)
{
    put_proc(*state, V2_MOUNT, "0::/a/b:c/d\n");
    put(*state, "cpu.max", "100000 100000\n");
    put(*state, "cg/a/other/cpu.max", "100000 100000\n");
    put(*state, "cg/a/b:c/d/cpu.max", "800000 100000\n");
    put(*state, "cg/a/b:c/cpu.max", "max 100000\n");
    assert_int_equal(shoal_cgroup_quota(*state), 8);
    put(*state, "cg/a/cpu.max", "300000 100000\n");
    assert_int_equal(shoal_cgroup_quota(*state), 3);
    put(*state, "cg/cpu.max", "200000 100000\n");
    assert_int_equal(shoal_cgroup_quota(*state), 2);
}

static void finds_the_version_1_controller_among_others(void **state)
{
    put_proc(*state,
             V2_MOUNT "31 24 0:27 / /set rw - cgroup cgroup rw,cpuset\n"
                      "32 24 0:28 / /both rw shared:5 master:1 - cgroup cgroup rw,cpuacct,cpu\n",
             "5:cpuset:/other\n4:cpu,cpuacct:/job\n0::/\n");
    put(*state, "set/job/cpu.cfs_quota_us", "100000\n");
    put(*state, "set/job/cpu.cfs_period_us", "100000\n");
    put(*state, "both/other/cpu.cfs_quota_us", "100000\n");
    put(*state, "both/other/cpu.cfs_period_us", "100000\n");
    put(*state, "both/job/cpu.cfs_quota_us", "-1\n");
    put(*state, "both/job/cpu.cfs_period_us", "100000\n");
    assert_int_equal(shoal_cgroup_quota(*state), SHOAL_NO_QUOTA);
    put(*state, "both/job/cpu.cfs_quota_us", "450000\n");
    assert_int_equal(shoal_cgroup_quota(*state), 5);
}

static void follows_a_mount_of_part_of_the_hierarchy(void **state)
{
    const char *mounts = "30 24 0:26 /box\\0401 /my\\040cg rw - cgroup2 none rw\n";
    put(*state, "my cg/cpu.max", "600000 100000\n");
    put(*state, "my cg/inner/cpu.max", "400000 100000\n");
    put_proc(*state, mounts, "0::/box 1\n");
    assert_int_equal(shoal_cgroup_quota(*state), 6);
    put_proc(*state, mounts, "0::/box 1/inner\n");
    assert_int_equal(shoal_cgroup_quota(*state), 4);
    put_proc(*state, mounts, "0::/box 12\n");
    assert_int_equal(shoal_cgroup_quota(*state), SHOAL_NO_QUOTA);
}

static void ignores_a_namespace_that_we_are_outside(void **state)
{
    put_proc(*state, V2_MOUNT, "0::/../elsewhere\n");
    put(*state, "cg/cpu.max", "100000 100000\n");
    assert_int_equal(shoal_cgroup_quota(*state), SHOAL_NO_QUOTA);
}

static void survives_missing_files_and_malformed_lines(void **state)
{
    assert_int_equal(shoal_cgroup_quota(*state), SHOAL_NO_QUOTA);
    put(*state, "proc/self/mountinfo", V2_MOUNT);
    assert_int_equal(shoal_cgroup_quota(*state), SHOAL_NO_QUOTA);
    put_proc(*state, "\n1 2\n1 2 3 / /x\n1 2 3 / /x\\ rw - cgroup\n1 2 3 / /x rw - \n" V2_MOUNT,
             "\n7\n7:cpu\n0::/");
    put(*state, "cg/cpu.max", "700000 100000\n");
    assert_int_equal(shoal_cgroup_quota(*state), 7);
}

static void finds_the_least_limit_on_memory(void **state)
{
    put_proc(*state, V2_MOUNT "31 24 0:27 / /old rw - cgroup cgroup rw,memory\n",
             "4:memory:/job\n0::/a/b\n");
    put(*state, "cg/a/b/memory.max", "max\n");
    assert_int_equal(shoal_cgroup_memory(*state), UINT64_MAX);
    put(*state, "cg/a/memory.max", "17179869184\n");
    assert_int_equal(shoal_cgroup_memory(*state), 17179869184);
    put(*state, "cg/a/b/memory.high", "8589934592\n");
    assert_int_equal(shoal_cgroup_memory(*state), 8589934592);
    put(*state, "old/job/memory.limit_in_bytes", "104857600\n");
    assert_int_equal(shoal_cgroup_memory(*state), 104857600);
    assert_int_equal(shoal_cgroup_quota(*state), SHOAL_NO_QUOTA);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TREE_TEST(rounds_up_and_ignores_what_is_no_quota),
        TREE_TEST(takes_the_least_of_the_ancestors),
        TREE_TEST(finds_the_version_1_controller_among_others),
        TREE_TEST(follows_a_mount_of_part_of_the_hierarchy),
        TREE_TEST(ignores_a_namespace_that_we_are_outside),
        TREE_TEST(finds_the_least_limit_on_memory),
        TREE_TEST(survives_missing_files_and_malformed_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
