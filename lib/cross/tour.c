#include "cross/tour.h"

#include <stdlib.h>

static void survey(Pricer *pricer, Tour *tour)
{
    const VehicleType *type = &tour->problem->types[tour->type];
    tour->places = NEW(int, tour->count + 2);
    tour->places[0] = type->start;
    for (int i = 0; i < tour->count; i++)
        tour->places[i + 1] =
            tour->visits[i] == RELOAD ? type->reload_at : tour->problem->stops[tour->visits[i]].place;
    tour->places[tour->count + 1] = type->end;
    tour->price = route_price(pricer, tour->vehicle, tour->visits, tour->count);
}

static void find_stretch(Tour *tour, const Neighbourhood *part)
{
    bool *listed = NEW(bool, tour->problem->stop_count);
    for (int i = 0; i < part->stop_count; i++)
        listed[part->stops[i]] = true;
    const int *visit = tour->visits, *end = visit + tour->count;
    for (; visit < end && (*visit == RELOAD || !listed[*visit]); visit++)
        tour->first++;
    for (; visit < end && (*visit == RELOAD || listed[*visit]) && tour->size < MAX_STRETCH; visit++)
        tour->size++;
    free(listed);
}

Tour tour_open(Pricer *pricer, const Problem *problem, const Plan *plan, const Neighbourhood *part, int which)
{
    int vehicle = part->vehicles[which];
    Route route = {0};
    for (int r = 0; r < plan->route_count; r++)
        if (plan->routes[r].vehicle == vehicle)
            route = plan->routes[r];
    Tour tour = {.problem = problem,
                 .vehicle = vehicle,
                 .type = problem->vehicles[vehicle].type,
                 .visits = CLONE(route.visits, route.count),
                 .count = route.count,
                 .solved = route.tried > 0};
    find_stretch(&tour, part);
    survey(pricer, &tour);
    return tour;
}

void tour_free(Tour *tour)
{
    free(tour->visits);
    free(tour->places);
    *tour = (Tour){0};
}

static void extend(Tour *tour, const int *visits, int count)
{
    for (int i = 0; i < count; i++)
        if (visits[i] != RELOAD || (tour->count && tour->visits[tour->count - 1] != RELOAD))
            tour->visits[tour->count++] = visits[i];
}

Tour tour_replace(Pricer *pricer, const Tour *tour, int from, int to, const int *visits, int count)
{
    int stretch_end = tour->first + tour->size;
    Tour new = *tour;
    new.visits = NEW(int, tour->count + count);
    new.count = 0;
    new.solved = false;
    extend(&new, tour->visits, tour->first + from);
    extend(&new, visits, count);
    extend(&new, tour->visits + tour->first + to, tour->size - to);
    new.size = new.count - new.first;
    extend(&new, tour->visits + stretch_end, tour->count - stretch_end);
    if (new.count &&new.visits[new.count - 1] == RELOAD) {
        new.count--;
        *(new.size ? &new.size : &new.first) -= 1;
    }
    survey(pricer, &new);
    return new;
}
