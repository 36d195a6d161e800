#include "search/rules.h"

enum { EVERYWHERE = 2 * ON_BOARD - 1, IN_THE_SEARCH = EVERYWHERE & ~BY_SAVINGS };

#define RULE(flag) [offsetof(Uses, flag)]

/* A rule that is not listed has no fast path, so it is slow and right. */
static const unsigned KNOWN[sizeof(Uses)] = {
    RULE(durations) = EVERYWHERE,
    RULE(stop_limits) = EVERYWHERE,
    RULE(bad_positions) = EVERYWHERE,
    RULE(windows) = IN_THE_SEARCH,
    RULE(duration_limits) = IN_THE_SEARCH,
    RULE(overtime) = IN_THE_SEARCH,
    RULE(matching) = IN_THE_SEARCH,
    RULE(optional_stops) = IN_THE_SEARCH,
    RULE(priorities) = IN_THE_SEARCH,
    RULE(crews) = EVERYWHERE & ~IN_FROZEN_RUNS,
    RULE(limits) = IN_THE_SEARCH,
    RULE(overload) = ON_TOURS | IN_FROZEN_RUNS | ON_PLAIN_CLOCK | ON_BOARD,
    RULE(pickups) = ON_TOURS | ON_PLAIN_CLOCK | ON_BOARD,
    RULE(deliveries_first) = ON_TOURS | ON_PLAIN_CLOCK,
    RULE(trips) = ON_TOURS | ON_PLAIN_CLOCK | ON_BOARD,
    RULE(releases) = ON_TOURS | IN_FROZEN_RUNS | ON_BOARD,
    RULE(lateness) = ON_TOURS | IN_ONE_TRIP | ON_BOARD,
    RULE(more_windows) = ON_TOURS | IN_ONE_TRIP | ON_BOARD,
    RULE(setups) = ON_TOURS | IN_ONE_TRIP | BY_SAVINGS | ON_BOARD,
    RULE(begun) = ON_TOURS | ON_BOARD,
    RULE(groups) = IN_THE_SEARCH,
    RULE(pairs) = ON_TOURS | ON_PLAIN_CLOCK,
    RULE(sites) = ON_TOURS | ON_PLAIN_CLOCK | ON_BOARD,
    RULE(breaks) = ON_TOURS | ON_PLAIN_CLOCK | IN_ONE_TRIP | ON_BOARD,
    /* Tours only screen these, and rides. */
    RULE(unloading) = ON_PLAIN_CLOCK | ON_BOARD,
    RULE(intricate_breaks) = ON_PLAIN_CLOCK | IN_ONE_TRIP | ON_BOARD,
    RULE(rests) = IN_ONE_TRIP,
};

bool rules_allow(const Uses *uses, unsigned paths)
{
    const bool *used = (const bool *)uses;
    for (int flag = 0; flag < COUNT_OF(KNOWN); flag++)
        if (used[flag] && (KNOWN[flag] & paths) != paths)
            return false;
    return true;
}
