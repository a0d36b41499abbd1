/* The pieces of C in the pages on sorting. */
#include <assert.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <shoal/shoal.h>

static void first_calls(void)
{
#include "sort.1.c"
    assert(dearest[0] == 0 && dearest[1] == 3);
    assert(picked[0] == -1 && picked[1] == 3.5F);
    assert(prices[0] == -1 && prices[1] == 2 && prices[2] == 3.5F && isnan(prices[3]));
}

static void scratch(void)
{
    const float depths[] = {2, 0, 1};
    const size_t n = 3;
    const size_t most_keys = 1000;
    uint32_t order[3] = {0};
#include "sort.2.c"
    assert(order[0] == 1 && order[1] == 2 && order[2] == 0);
    free(options.scratch);
}

static void pairs(void)
{
    float distances[] = {2, 1};
    int ids[] = {7, 8};
    const size_t n = 2;
#include "records.1.c"
    assert(distances[0] == 1 && ids[0] == 8);
}

static void records(void)
{
    /* Laid out as the type that the page declares. */
    struct {
        const char *team;
        double score;
        int id;
    } players[] = {{"red", 1, 0}, {"blue", 2, 1}, {"red", 3, 2}};
    const size_t n = 3;
#include "records.2.c"
    assert(players[0].id == 1 && players[1].id == 2 && players[2].id == 0);
}

static void columns(void)
{
    const int16_t years[] = {2001, 1999, 2001};
    const char codes[] = "OSLLIMAMS";
    const size_t n = 3;
    uint32_t indices[3] = {0};
#include "records.3.c"
    assert(indices[0] == 1 && indices[1] == 2 && indices[2] == 0);
}

#include "records.4.c"

static void callback(void)
{
    const char *names[] = {"b", "a"};
    const size_t n = 2;
    locale_t locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
#include "records.5.c"
    assert(strcmp(names[0], "a") == 0);
    freelocale(locale);
}

static void rows(void)
{
    enum { BATCH = 2, CLASSES = 6 };
#include "segments.1.c"
    assert(best[0][0] == 3 && best[0][4] == 0 && best[1][0] == 0 && best[1][4] == 4);
}

static void segments(void)
{
#include "segments.2.c"
    assert(memcmp(keys, (int32_t[]){9, 1, 2, 3, 5, 7, 0}, sizeof keys) == 0);
}

static void search_and_merge(void)
{
#include "merge.1.c"
    assert(bins[0] == 2 && bins[1] == 0 && bins[2] == 2);
#include "merge.2.c"
    assert(memcmp(times, (int32_t[]){1, 2, 4, 4, 4}, sizeof times) == 0);
    assert(memcmp(marks, "aXbcY", sizeof marks) == 0);
}

int main(void)
{
    first_calls();
    scratch();
    pairs();
    records();
    columns();
    callback();
    rows();
    segments();
    search_and_merge();
}
