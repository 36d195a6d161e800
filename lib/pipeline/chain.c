#include "pipeline/chain.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/numbers.h"

/* Large enough that a round's records seldom wait for room, and small enough that fifty runs stay within
 * a user's allowance of pipe memory. */
enum { PIPE_BYTES = 1 << 18 };

static void release(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static bool open_pipe(int *read_end, int *write_end, bool wide, Error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_fault(error, "cannot make a pipe: %s", strerror(errno));
    *read_end = ends[0];
    *write_end = ends[1];
    if (wide)
        fcntl(ends[1], F_SETPIPE_SZ, PIPE_BYTES);
    return true;
}

static _Noreturn void become_stage(const Command *command, int input, int output, int lifeline)
{
    setpgid(0, 0);
    /* Unlike PR_SET_PDEATHSIG, this also reaches the processes that a script starts. */
    fcntl(lifeline, F_SETOWN, -getpid());
    fcntl(lifeline, F_SETSIG, SIGKILL);
    fcntl(lifeline, F_SETFL, O_ASYNC);
    fcntl(lifeline, F_SETFD, 0);
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    signals_restore();
    execv(command->path, (char *const *)command->arguments);
    note("cannot start %s: %s", command->path, strerror(errno));
    _exit(127);
}

static bool spawn(Process *process, int input, int output, Error *error)
{
    int lifeline = -1;
    if (!open_pipe(&lifeline, &process->lifeline, false, error))
        return false;
    process->pid = fork();
    if (process->pid == 0)
        become_stage(process->command, input, output, lifeline);
    if (process->pid < 0)
        error_fault(error, "cannot start %s: %s", process->command->path, strerror(errno));
    else /* here too, so that the group exists whichever of us runs first */
        setpgid(process->pid, process->pid);
    close(lifeline);
    return process->running = process->pid > 0;
}

bool chain_start(Chain *chain, const Lineup *lineup, int input, int output, Signals *signals, Error *error)
{
    *chain = (Chain){.count = lineup->count,
                     .started = true,
                     .began = clock_seconds(),
                     .signals = signals,
                     .child_events = signals->child_events,
                     .input = lineup->count ? -1 : fcntl(output, F_DUPFD_CLOEXEC, 0),
                     .output = {.fd = -1, .closed = output != TO_RUNNER},
                     .looped = input == TO_RUNNER && output == TO_RUNNER};
    for (int i = 0; i < chain->count; i++)
        chain->processes[i] = (Process){lineup->commands[i], .input = -1, .output = -1, .lifeline = -1};
    if (chain->count && input == TO_RUNNER &&
        open_pipe(&chain->processes[0].input, &chain->input, true, error))
        fcntl(chain->input, F_SETFL, O_NONBLOCK);
    for (int i = 0; i < chain->count && !error->status; i++) {
        Process *process = &chain->processes[i];
        bool last = i + 1 == chain->count;
        if (!last || output == TO_RUNNER)
            open_pipe(last ? &chain->output.fd : &process[1].input, &process->output, true, error);
        if (!error->status)
            chain->running += spawn(process, process->input >= 0 ? process->input : input,
                                    process->output >= 0 ? process->output : output, error);
    }
    return !error->status;
}

static bool reap(Chain *chain, Process *process, int options)
{
    struct rusage usage;
    if (!process->running || wait4(process->pid, &process->status, options, &usage) != process->pid)
        return false;
    process->running = false;
    chain->running--;
    Command *command = process->command;
    command->cpu_seconds += (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                            1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
    command->peak_kilobytes = MAX(command->peak_kilobytes, usage.ru_maxrss);
    return true;
}

static void notice_ends(Chain *chain)
{
    chain->child_events = chain->signals->child_events;
    for (Process *process = chain->processes; process < chain->processes + chain->count; process++) {
        if (!reap(chain, process, WNOHANG))
            continue;
        /* As in a shell, a stage whose reader has had enough is not at fault. */
        bool unheard =
            WIFSIGNALED(process->status) && WTERMSIG(process->status) == SIGPIPE &&
            (process + 1 < chain->processes + chain->count ? !process[1].running : process->output < 0);
        if ((process->status == 0 || unheard) && (!chain->looped || chain->closing)) {
            release(&process->input);
            release(&process->output);
        } else if (!chain->failed) {
            chain->failed = process;
        }
    }
}

bool chain_sending(const Chain *chain)
{
    return chain->input >= 0 && (extent_size(chain->extent) || chain->outbox.bytes.size || chain->closing);
}

/* The number of bytes that the input took. */
static size_t offer(Chain *chain, const char *bytes, size_t size, Error *error)
{
    ssize_t written = write(chain->input, bytes, size);
    if (written < 0 && errno != EAGAIN) {
        if (errno != EPIPE)
            error_fault(error, "cannot write the result: %s", strerror(errno));
        release(&chain->input);
    }
    return written < 0 ? 0 : (size_t)written;
}

static void send_more(Chain *chain, Error *error)
{
    if (extent_size(chain->extent)) {
        char bytes[PIPE_BYTES / 4];
        Extent piece = {chain->extent.first,
                        MIN(chain->extent.end, chain->extent.first + (off_t)sizeof bytes)};
        if (spool_read(chain->spool, piece, bytes, error))
            chain->extent.first += (off_t)offer(chain, bytes, extent_size(piece), error);
        return;
    }
    msgpack_sbuffer *outbox = &chain->outbox.bytes;
    if (outbox->size)
        chain->sent += offer(chain, outbox->data + chain->sent, outbox->size - chain->sent, error);
    if (chain->sent == outbox->size)
        chain->sent = outbox->size = 0;
    if (!outbox->size && chain->closing)
        release(&chain->input);
}

void chain_wait(Chain *chain, double until, Error *error)
{
    if (chain->input < 0)
        chain->sent = chain->outbox.bytes.size = 0; /* the first stage has stopped reading */
    struct pollfd fds[] = {{.fd = chain->signals->fd, .events = POLLIN},
                           {.fd = chain_sending(chain) ? chain->input : -1, .events = POLLOUT},
                           {.fd = chain->output.closed ? -1 : chain->output.fd, .events = POLLIN}};
    bool has_news = chain->child_events != chain->signals->child_events;
    double seconds = has_news ? 0 : CLAMP(until - clock_seconds(), 0, 3600);
    struct timespec timeout = {(time_t)seconds, (long)(1e9 * (seconds - floor(seconds)))};
    if (ppoll(fds, COUNT_OF(fds), &timeout, NULL) < 0)
        return;
    if (fds[0].revents)
        signals_read(chain->signals);
    if (fds[1].revents)
        send_more(chain, error);
    if (fds[2].revents)
        reader_fill(&chain->output, error);
    if (chain->child_events != chain->signals->child_events)
        notice_ends(chain);
}

void chain_end_input(Chain *chain)
{
    if (!chain->closing)
        pack_end_mark(&chain->outbox);
    chain->closing = true;
}

bool chain_ended(const Chain *chain)
{
    return !chain->running && chain->output.closed && !chain_sending(chain);
}

bool chain_is_ours(const Chain *chain)
{
    for (int i = 0; i < chain->count; i++)
        if (!chain->processes[i].command->ours)
            return false;
    return true;
}

void chain_stop(Chain *chain)
{
    if (!chain->started)
        return;
    for (int i = 0; i < chain->count; i++)
        if (chain->processes[i].running)
            kill(-chain->processes[i].pid, SIGKILL);
    for (Process *process = chain->processes; process < chain->processes + chain->count; process++) {
        release(&process->lifeline);
        reap(chain, process, 0);
        release(&process->input);
        release(&process->output);
    }
    release(&chain->input);
    release(&chain->output.fd);
    reader_free(&chain->output);
    packer_free(&chain->outbox);
    *chain = (Chain){0};
}
