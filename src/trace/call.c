#include "trace/call.h"

#include <inttypes.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "trace/events.h"

typedef struct ended_call {
    const shoal_traced_call *call;
    uint64_t nanoseconds;
} ended_call;

void shoal_begin_traced_call(shoal_traced_call *call, const char *function, const char *unit,
                             uint64_t amount, const char *detail_name, const char *detail)
{
    if (shoal_is_tracing())
        *call =
            (shoal_traced_call){function, unit, amount, detail_name, detail, shoal_nanoseconds()};
}

static void put_call(shoal_page *page, void *context)
{
    const ended_call *ended = context;
    const shoal_traced_call *call = ended->call;
    shoal_track track = {getpid(), (uint32_t)syscall(SYS_gettid)};
    shoal_open_event(page, track, "call", call->function, call->start, ended->nanoseconds);
    if (call->unit)
        shoal_put(page, "\"%s\":%" PRIu64 "%s", call->unit, call->amount, call->detail ? "," : "");
    if (call->detail) {
        shoal_put(page, "\"%s\":\"", call->detail_name);
        shoal_put_escaped(page, call->detail, SHOAL_JSON_ESCAPE);
        shoal_put(page, "\"");
    }
    shoal_put(page, "}}");
}

void shoal_end_traced_call(shoal_traced_call *call)
{
    shoal_trace(put_call, &(ended_call){call, shoal_nanoseconds() - call->start});
}
