#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/numbers.h"

typedef struct {
    void (*job)(void *context, int item, int worker);
    void *context;
    int count;
    atomic_int next_item, next_worker;
} Queue;

int parallel_cores(void)
{
    const char *stated = getenv("CROSSTOWN_WORKERS");
    long workers = stated ? strtol(stated, NULL, 10) : 0;
    if (workers > 0)
        return (int)MIN(workers, (long)MAX_WORKERS);
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CLAMP(CPU_COUNT(&cores), 1, MAX_WORKERS) : 1;
}

static void *work(void *argument)
{
    Queue *queue = argument;
    int worker = queue->next_worker++;
    for (int item; (item = queue->next_item++) < queue->count;)
        queue->job(queue->context, item, worker);
    return NULL;
}

void parallel_for(int count, int workers, void (*job)(void *context, int item, int worker), void *context)
{
    Queue queue = {.job = job, .context = context, .count = count};
    pthread_t threads[MAX_WORKERS];
    int started = 0, wanted = MIN(MIN(workers, count), MAX_WORKERS) - 1;
    /* A thread that cannot be started leaves its share to the others. */
    while (started < wanted && pthread_create(&threads[started], NULL, work, &queue) == 0)
        started++;
    work(&queue);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
