/* Tile copies. The first thread past their barrier makes them. The others have yet to resume, so
 * the barrier that they wait at can be moved to after the copy. */
#include <string.h>

#include "check/run/run.h"

static void stamp_flight(const shoal_flight *flight, shoal_stamp bits)
{
    const shoal_stamp stamp = shoal_run.now | (shoal_stamp)flight->site << SITE_SHIFT | bits;
    shoal_restamp(flight->from, flight->bytes, READS, stamp);
    shoal_restamp(flight->to, flight->bytes, WRITES, stamp);
}

void shoal_land_tiles(uint32_t last_ticket)
{
    shoal_block *block = &shoal_run.block;
    for (; block->landed < min_size(last_ticket, block->tickets); block->landed++)
        stamp_flight(&shoal_run.flights[block->landed % MOST_FLIGHTS], 0);
}

static void take_off(shoal_flight flight)
{
    shoal_block *block = &shoal_run.block;
    if (block->tickets - block->landed == MOST_FLIGHTS)
        shoal_land_tiles(block->landed + 1);
    shoal_run.flights[block->tickets++ % MOST_FLIGHTS] = flight;
    stamp_flight(&flight, IN_FLIGHT_BIT);
}

int shoal_copy_tile(void *to, const void *from, size_t bytes, size_t element_size, bool is_async)
{
    const shoal_caller caller = CALLER();
    if (shoal_is_first_past_barrier() && bytes > 0) {
        shoal_run.tile_element_size = (uint32_t)element_size;
        shoal_observe_range(from, bytes, SHOAL_READS, ACCESS_WHOLE, caller);
        shoal_observe_range(to, bytes, SHOAL_WRITES, 0, caller);
        memmove(to, from, bytes);
        settle_write();
        shoal_run.tile_element_size = 0;
        if (is_async)
            take_off((shoal_flight){to, from, bytes, site_of(caller)});
        shoal_order_barrier();
    }
    return (int)shoal_run.block.tickets;
}

/* It lands the earlier copies too, as CUDA does. */
void shoal_wait_for_tile(int ticket)
{
    if (!shoal_is_first_past_barrier())
        return;
    shoal_land_tiles((uint32_t)ticket);
    shoal_order_barrier();
}
