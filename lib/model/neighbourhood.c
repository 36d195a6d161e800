#include "model/neighbourhood.h"

#include <stdlib.h>

void neighbourhood_free(Neighbourhood *neighbourhood)
{
    free(neighbourhood->vehicles);
    free(neighbourhood->stops);
    if (neighbourhood->base)
        plan_free(neighbourhood->base);
    free(neighbourhood->base);
    *neighbourhood = (Neighbourhood){0};
}

void patch_free(Patch *patch)
{
    for (int i = 0; i < patch->route_count; i++)
        free(patch->routes[i].visits);
    free(patch->routes);
    free(patch->dropped);
    *patch = (Patch){0};
}
