/* Freezing: what has happened by a time of day becomes part of the problem, so that no plan can undo it. */
#pragma once

#include "model/freeze/timetable.h"

/* Replaces the plan's routes with the timetable's, which it uses up, and changes the finished problem:
 * - a vehicle that has left gets its begun visits, with the times that they really took;
 * - one that has left the fleet is added again, for the stops that it served and no others;
 * - the breaks that it has taken are fixed, and the others are still to come;
 * - goods that are aboard are pinned to their vehicle, and nothing else can be planned before `now`;
 * - a failed stop leaves its route, to be planned again;
 * - hard rules give way as far as the begun visits need, followed by the deliveries of the parcels aboard.
 * The problem stays finished. Fails, as bad input, only if a begun leg is unreachable. */
bool freeze(Problem *problem, Timetable *timetable, double now, Plan *plan, Error *error);
