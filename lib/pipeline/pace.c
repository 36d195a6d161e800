#include "pipeline/pace.h"

#include <math.h>

#include "base/numbers.h"

static const double SECONDS_TO_WRITE_A_ROUND = 3e-6; /* its entry in the trace of the output */

bool pace_next(Pace *pace, double now, double *progress)
{
    /* The first round also loads the problem, so it says little about the second. */
    double expected = pace->rounds < 2 ? 0 : pace->usual;
    bool late = now + expected >= pace->aim;
    if (pace->rounds == pace->round_limit || (late && (pace->rounds ? pace->share == 1 : pace->strict)))
        return false;
    /* The share of the time that will be used when the round ends. The last round that surely fits gets 1,
     * and so keeps only improvements. */
    double share =
        now + 2.5 * expected >= pace->aim ? 1 : (now + expected - pace->began) / (pace->aim - pace->began);
    if (pace->round_limit != NO_ROUND_LIMIT)
        share = MAX(share, (double)(pace->rounds + 1) / pace->round_limit);
    pace->share = MAX(pace->share, share);
    /* Nine decimals survive being written as text, which a replay relies on. */
    *progress = round(1e9 * (pace->resume + (1 - pace->resume) * pace->share)) / 1e9;
    return true;
}

void pace_record(Pace *pace, double duration)
{
    pace->usual = pace->rounds < 2 ? duration : 0.75 * pace->usual + 0.25 * duration;
    pace->longest = MAX(pace->longest, duration);
    pace->rounds++;
    pace->aim -= SECONDS_TO_WRITE_A_ROUND;
}
