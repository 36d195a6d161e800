#include "model/memo.h"

#include <stdlib.h>
#include <string.h>

#include "model/pricer.h"

typedef struct Remembered {
    Visit *visits;
    int count, capacity;
    Price price;
} Remembered;

Price memo_price(Memo *memo, Pricer *pricer, int vehicle, const Visit *visits, int count)
{
    if (!memo || !count)
        return route_price(pricer, vehicle, visits, count);
    if (!memo->vehicles)
        memo->vehicles = NEW(Remembered, memo->vehicle_count = pricer->problem->vehicle_count);
    Remembered *last = &memo->vehicles[vehicle];
    if (last->count != count || memcmp(last->visits, visits, (size_t)count * sizeof *visits) != 0) {
        RESERVE(last->visits, last->capacity, count);
        COPY(last->visits, visits, count);
        last->count = count;
        last->price = route_price(pricer, vehicle, visits, count);
    }
    return last->price;
}

void memo_free(Memo *memo)
{
    for (int vehicle = 0; vehicle < memo->vehicle_count; vehicle++)
        free(memo->vehicles[vehicle].visits);
    free(memo->vehicles);
    *memo = (Memo){0};
}
