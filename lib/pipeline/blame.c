#include "pipeline/blame.h"

#include <glob.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    char text[300];
} Name;

static Name name_of(const Process *process)
{
    const Command *command = process->command;
    Name name;
    snprintf(name.text, sizeof name.text, "%.100s (%.150s:%d)", command->arguments[0],
             basename(command->origin.file), command->origin.line);
    return name;
}

static bool refused_input(const Process *process)
{
    return WIFEXITED(process->status) && WEXITSTATUS(process->status) == STATUS_BAD_INPUT;
}

bool blame_failure(const Chain *chain, Error *error)
{
    const Process *process = chain->failed;
    Name name = name_of(process);
    if (WIFSIGNALED(process->status))
        return error_fault(error, "stage %s was killed by signal %d (%s)", name.text,
                           WTERMSIG(process->status), strsignal(WTERMSIG(process->status)));
    if (refused_input(process) && process > chain->processes)
        return error_fault(error, "stage %s exited with status 2, refusing what %s wrote", name.text,
                           name_of(process - 1).text);
    return error_fault(error, "stage %s exited %swith status %d", name.text, process->status ? "" : "early, ",
                       WEXITSTATUS(process->status));
}

bool blame_output(const Chain *chain, const char *why, Error *error)
{
    return error_fault(error, "stage %s wrote a bad stream: %.600s",
                       name_of(&chain->processes[chain->count - 1]).text, why);
}

bool blame_is_users(const Chain *chain)
{
    for (const Process *process = chain->processes; process < chain->failed; process++)
        if (!process->command->ours)
            return false;
    return refused_input(chain->failed);
}

/* What /proc tells of a process or a thread. */
typedef struct {
    bool awake;
    long group;
    double cpu_seconds;
} Activity;

static Activity read_activity(const char *path)
{
    enum { GROUP = 5, USER_TIME = 14, CHILDREN_SYSTEM_TIME = 17 }; /* fields, as proc(5) numbers them */
    Activity activity = {0};
    char line[512] = "";
    FILE *file = fopen(path, "re");
    char *at = file && fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    if (file)
        fclose(file);
    if (!at || strlen(at) < 4)
        return activity;
    activity.awake = at[2] == 'R' || at[2] == 'D';
    at += 3;
    for (int field = 4; field <= CHILDREN_SYSTEM_TIME; field++) {
        long value = strtol(at, &at, 10);
        if (field == GROUP)
            activity.group = value;
        if (field >= USER_TIME)
            activity.cpu_seconds += (double)value / (double)sysconf(_SC_CLK_TCK);
    }
    return activity;
}

static bool has_thread_awake(const char *process_folder)
{
    char pattern[64];
    snprintf(pattern, sizeof pattern, "%stask/*/stat", process_folder);
    glob_t threads = {0};
    glob(pattern, GLOB_NOSORT, NULL, &threads);
    bool awake = false;
    for (size_t i = 0; !awake && i < threads.gl_pathc; i++)
        awake = read_activity(threads.gl_pathv[i]).awake;
    globfree(&threads);
    return awake;
}

/* Over every process in the stages' groups, because a script works through its children. */
static Activity chain_activity(const Chain *chain)
{
    Activity total = {0};
    glob_t folders = {0};
    glob("/proc/[0-9]*/", GLOB_NOSORT, NULL, &folders);
    for (size_t i = 0; i < folders.gl_pathc; i++) {
        char path[64];
        snprintf(path, sizeof path, "%sstat", folders.gl_pathv[i]);
        Activity activity = read_activity(path);
        for (int j = 0; j < chain->count; j++)
            if (chain->processes[j].pid == activity.group) {
                total.cpu_seconds += activity.cpu_seconds;
                total.awake = total.awake || has_thread_awake(folders.gl_pathv[i]);
            }
    }
    globfree(&folders);
    return total;
}

/* Whether it is the runner, or the reader of its stdout, that the chain waits for. */
static bool waits_for_us(const Chain *chain)
{
    struct pollfd fds[] = {{.fd = chain_sending(chain) ? chain->input : -1, .events = POLLOUT},
                           {.fd = chain->output.closed ? -1 : chain->output.fd, .events = POLLIN},
                           {.fd = chain->signals->fd, .events = POLLIN}};
    return poll(fds, COUNT_OF(fds), 10) > 0 ||
           (chain->output.fd < 0 &&
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, 0) == 0);
}

/* It looks twice, because one look can miss work that is passing from stage to stage. */
static bool is_asleep(const Chain *chain)
{
    for (int look = 0; look < 2; look++)
        if (chain_activity(chain).awake || waits_for_us(chain))
            return false;
    return true;
}

bool watch_finds_hang(Watch *watch, const Chain *chain, double cpu_seconds)
{
    Activity activity = chain_activity(chain);
    if (!watch->begun) {
        watch->begun = true;
        watch->cpu_seconds = activity.cpu_seconds;
        return false;
    }
    return activity.cpu_seconds - watch->cpu_seconds > cpu_seconds || (!activity.awake && is_asleep(chain));
}

/* The stage that hangs is the first with unread input, else the first that still runs after the input is
 * closed. If all have ended, one held back its output, which only a stage of the user's would do. */
static const Process *find_holdup(const Chain *chain)
{
    const Process *unread = NULL, *running = NULL, *foreign = NULL;
    for (int i = chain->count - 1; i >= 0; i--) {
        const Process *process = &chain->processes[i];
        int bytes = 0;
        if (!unread && process->running && ioctl(process->input, FIONREAD, &bytes) == 0 && bytes > 0)
            unread = process;
        running = process->running ? process : running;
        foreign = process->command->ours ? foreign : process;
    }
    return unread ? unread : running ? running : foreign ? foreign : chain->processes;
}

bool blame_hang(Chain *chain, double seconds, double deadline, Error *error)
{
    /* The innocent stages need a while to end, which on a busy machine only processor time can measure. */
    Watch watch = {0};
    chain_end_input(chain);
    do
        for (double until = clock_seconds() + 0.04; chain->running && clock_seconds() < until;)
            chain_wait(chain, until, &(Error){0});
    while (chain->running && clock_seconds() < deadline && !chain->signals->interrupt &&
           !watch_finds_hang(&watch, chain, 0.3));
    return error_fault(error, "stage %s %s: no answer in %.1f s", name_of(find_holdup(chain)).text,
                       chain->running ? "hangs" : "does not flush its output after each round", seconds);
}
