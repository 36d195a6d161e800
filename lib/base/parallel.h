/* Threads. */
#pragma once

enum { MAX_WORKERS = 1024 };

/* CROSSTOWN_WORKERS, or else the number of cores that this process may use. */
int parallel_cores(void);

/* Calls job(context, item, worker) once for each item below `count`, on up to `workers` threads, and
 * returns when all are done. `worker` is below `workers`, and no two running jobs share it. */
void parallel_for(int count, int workers, void (*job)(void *context, int item, int worker), void *context);
