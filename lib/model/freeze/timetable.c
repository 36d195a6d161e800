#include "model/freeze/timetable.h"

#include <stdlib.h>

#include "base/numbers.h"

void timetable_free(Timetable *timetable)
{
    free(timetable->calls);
    free(timetable->formers.items);
    free(timetable->breaks.items);
    free(timetable->breaks_of);
}

int timetable_run(const Timetable *timetable, int first)
{
    int end = first;
    while (end < timetable->count && timetable->calls[end].vehicle == timetable->calls[first].vehicle)
        end++;
    return end - first;
}

int timetable_visits(const Call *calls, int count, Visit *visits)
{
    int length = 0, trip = 0;
    for (const Call *call = calls; call < calls + count; call++) {
        if (call->stop == NONE)
            continue;
        if (length && call->trip != trip)
            visits[length++] = call->reload;
        visits[length++] = call->stop;
        trip = call->trip;
    }
    return length;
}

int timetable_stand_in(const Problem *problem, Former former)
{
    enum { MOST_COMPARED = 1000, SAME_DAY = 1 << 30 };
    int best = 0, most = 0;
    for (int vehicle = 0; vehicle < MIN(problem->vehicle_count, MOST_COMPARED); vehicle++) {
        int shared = 0;
        while (former.id[shared] && former.id[shared] == problem->vehicles[vehicle].id[shared])
            shared++;
        int likeness = shared + SAME_DAY * (problem_type(problem, vehicle)->day == former.day);
        best = likeness > most ? vehicle : best;
        most = MAX(most, likeness);
    }
    return best;
}

Window timetable_window(const Problem *problem, Span windows, double arrival)
{
    int i = 0;
    while (i + 1 < windows.count && problem->windows[windows.first + i].close * (1 + 1e-13) + 1e-9 < arrival)
        i++;
    return windows.count ? problem->windows[windows.first + i] : (Window){0, INFINITY};
}

Call **timetable_index(const Timetable *timetable, const Problem *problem)
{
    Call **call_of = NEW(Call *, problem->stop_count);
    for (Call *call = timetable->calls; call < timetable->calls + timetable->count; call++)
        if (call->stop != NONE && call->vehicle != NONE)
            call_of[call->stop] = call;
    return call_of;
}
