/* The last route that was priced for each vehicle, so that the same visits need not be priced again. */
#pragma once

#include "model/route.h"

/* Starts zeroed, and serves one problem. */
typedef struct {
    struct Remembered *vehicles;
    int vehicle_count;
} Memo;

/* As route_price. `memo` may be NULL. */
Price memo_price(Memo *memo, Pricer *pricer, int vehicle, const Visit *visits, int count);
void memo_free(Memo *memo); /* and zeroes it */
