/* The README's before and after, which must agree. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include <shoal/shoal.h>

typedef struct {
    const char *team;
    double score;
} player;

#include "README.2.c"

static void before(player *players, size_t n)
{
#include "README.3.c"
}

static void after(player *players, size_t n)
{
#include "README.4.c"
}

int main(void)
{
    void (*const sorts[])(player *, size_t) = {before, after};
    for (size_t i = 0; i < 2; i++) {
        player players[] = {{"red", 1}, {"blue", 2}, {"red", 3}};
        sorts[i](players, 3);
        assert(players[0].score == 2 && players[1].score == 3 && players[2].score == 1);
    }
}
