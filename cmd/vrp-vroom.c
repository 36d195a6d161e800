#include <stdlib.h>

#include "pipeline/signals.h"
#include "vroom/command.h"

static const char ABOUT[] =
    "Stands in for the vroom command: reads VROOM's JSON, and answers as VROOM does.\n"
    "The problem is in the file of -i, else in the operand, else on stdin. Travel that it has no matrix for\n"
    "comes from a routing server. The exit status is the answer's code: 1 for a fault, 2 for bad input and\n"
    "3 for a routing error.\n\n"
    "  vrp-vroom -i day.json -l 2 -a car:localhost -p car:5000";

int main(int argc, char **argv)
{
    VroomCommand command = {
        .began = clock_seconds(), .limit = INFINITY, .exploration = MOST_EXPLORATION, .threads = 4};
    Routing *routing = &command.routing;
    const Option options[] = {
        {"host", "PROFILE:HOST", "of a routing server, perhaps with a path (default: car:127.0.0.1)",
         .letter = 'a', .list = &routing->hosts},
        {"choose-eta", NULL, "times the vehicles' steps as they are, and reports their violations",
         .letter = 'c', .flag = &command.checks},
        {"geometry", NULL, "adds each route's shape and distance", .letter = 'g', .flag = &routing->geometry},
        {"input", "FILE", "the problem", .letter = 'i', .text = &command.input},
        {"limit", "SECONDS", "for the whole command (default: suits the problem)", .letter = 'l',
         .number = &command.limit, .low = 0, .high = 1e12},
        {"output", "FILE", "the answer (default: stdout)", .letter = 'o', .text = &command.output},
        {"port", "PROFILE:PORT", "of a routing server (default: car:5000)", .letter = 'p',
         .list = &routing->ports},
        {"router", "NAME", "osrm or valhalla (default: osrm)", .letter = 'r', .integer = &routing->router,
         .choices = ROUTER_NAMES},
        {"threads", "N", "at most as many as there are cores (default: 4)", .letter = 't',
         .integer = &command.threads, .low = 0, .high = INT_MAX},
        {"explore", "LEVEL", "from 0 to 5; each level less halves the time (default: 5)", .letter = 'x',
         .integer = &command.exploration, .low = 0, .high = INT_MAX},
        {0}};
    Error error = {0};
    int first = options_read(&(Usage){"[JSON]", 0, 1, ABOUT, options}, argc, argv, &error);
    command.json = first < argc ? argv[first] : NULL;
    int code = vroom_command_run(&command, &error);
    free(routing->hosts.items);
    free(routing->ports.items);
    return code;
}
