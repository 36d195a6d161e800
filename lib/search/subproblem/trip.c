#include "search/subproblem/trip.h"

void trip_narrow(const Subproblem *sub, const Van *van, const int32_t *nodes, const Trip *trip, int stop,
                 int load, Room *room)
{
    const Load *deliveries = sub->deliveries + load, *pickups = sub->pickups + load;
    int loads = sub->load_count;
    Load free = van->capacity[load];
    for (int i = trip->first + 1; i < trip->end; i++)
        free -= deliveries[nodes[i] * loads];
    for (int edge = trip->first; edge < room->end; edge++) {
        free += deliveries[nodes[edge] * loads] - pickups[nodes[edge] * loads];
        if (free < deliveries[stop * loads])
            room->end = edge;
    }
    free = van->capacity[load];
    for (int i = trip->first + 1; pickups[stop * loads] && i < trip->end; i++)
        free -= pickups[nodes[i] * loads];
    for (int edge = trip->end - 1; pickups[stop * loads] && edge >= room->first; edge--) {
        if (free < pickups[stop * loads])
            room->first = edge + 1;
        free += pickups[nodes[edge] * loads] - deliveries[nodes[edge] * loads];
    }
}
