#include "pipeline/signals.h"

#include <signal.h>
#include <sys/signalfd.h>
#include <time.h>
#include <unistd.h>

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

Signals signals_open(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    sigaddset(&set, SIGCHLD);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) /* nohup is obeyed */
        sigaddset(&set, SIGHUP);
    signal(SIGCHLD, SIG_DFL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a file past its quota fails like a full disk, here and in the stages */
    signal(SIGTTOU, SIG_IGN); /* the stages write to a terminal from groups in its background */
    sigprocmask(SIG_BLOCK, &set, NULL);
    return (Signals){.fd = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC)};
}

void signals_read(Signals *signals)
{
    for (struct signalfd_siginfo info; read(signals->fd, &info, sizeof info) == sizeof info;) {
        if (info.ssi_signo == SIGCHLD) {
            signals->child_events++;
        } else if (!signals->interrupt) {
            signals->interrupt = (int)info.ssi_signo;
            signals->interrupted_at = clock_seconds();
        } else if (clock_seconds() > signals->interrupted_at + 1) {
            signals->insisted = true;
        }
    }
}

void signals_restore(void)
{
    sigset_t none;
    sigemptyset(&none);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGINT, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
}
