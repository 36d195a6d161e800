#include "pipeline/pace.h"

#include <math.h>

#include "base/numbers.h"

/* A round is stamped with the share that will be used when it ends. The last one that surely fits is cold. */
static double share_of_time(const Pace *pace, double now)
{
    if (now + 2.5 * pace->usual >= pace->aim)
        return 1;
    return (now + pace->usual - pace->began) / (pace->aim - pace->began);
}

bool pace_next(Pace *pace, double now, double *progress)
{
    if (pace->rounds == pace->round_limit)
        return false;
    /* The first round also loads the problem, so it says little about the second. */
    double needed = pace->rounds == 1 ? 0 : pace->usual;
    if (pace->cold ? now + needed >= pace->aim : pace->strict && now >= pace->aim)
        return false;
    double share = pace->cold ? 1 : share_of_time(pace, now);
    if (pace->round_limit != NO_ROUND_LIMIT)
        share = MAX(share, (double)(pace->rounds + 1) / pace->round_limit);
    pace->cold = share >= 1;
    /* Nine decimals survive being written as text, which a replay relies on. */
    *progress = round(1e9 * (pace->resume + (1 - pace->resume) * share)) / 1e9;
    return true;
}

void pace_record(Pace *pace, double duration)
{
    pace->usual = pace->rounds < 2 ? duration : 0.75 * pace->usual + 0.25 * duration;
    pace->longest = MAX(pace->longest, duration);
    pace->rounds++;
}
