#include "base/options.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

enum { HELP = 'h', VERSION = 'v', FIRST_OPTION = 256 };

static void print_help(const Usage *usage, int count)
{
    printf("Usage: %s [OPTION]...%s%s\n\n%s\n\nOptions:\n", program_invocation_short_name,
           usage->operands ? " " : "", usage->operands ? usage->operands : "", usage->about);
    for (int i = 0; i < count; i++) {
        const Option *option = &usage->options[i];
        int width = printf("  --%s", option->name);
        width += option->letter ? printf(", -%c", option->letter) : 0;
        width += printf(" %s", option->value ? option->value : "");
        printf("%*s  %s\n", width < 26 ? 26 - width : 0, "", option->help);
    }
    printf("  %-24s  %s\n  %-24s  %s\n", "--help", "show this help", "--version", "show the version");
}

static bool set_choice(const Option *option, const char *value, Error *error)
{
    char words[512] = "";
    for (int i = 0; option->choices[i]; i++) {
        if (strcasecmp(option->choices[i], value) == 0) {
            *option->integer = i;
            return true;
        }
        size_t used = strlen(words);
        snprintf(words + used, sizeof words - used, "%s%s", i ? ", " : "", option->choices[i]);
    }
    return error_input(error, "--%s: '%s' is not one of %s", option->name, value, words);
}

static bool set_number(const Option *option, const char *value, Error *error)
{
    double number = text_number(value);
    if (!isfinite(number) || (option->integer && number != floor(number)))
        return error_input(error, "--%s: '%s' is not a %snumber", option->name, value,
                           option->integer ? "whole " : "");
    bool ranged = option->high > option->low;
    double low = ranged ? option->low : INT_MIN, high = ranged ? option->high : INT_MAX;
    if (number < low || number > high)
        return error_input(error, "--%s: %s is not between %.10g and %.10g", option->name, value, low, high);
    if (option->integer)
        *option->integer = (int)number;
    else
        *option->number = number;
    return true;
}

static bool set_option(const Option *option, const char *value, Error *error)
{
    if (value && !*value)
        return true;
    if (option->flag) {
        *option->flag = !value || strcmp(value, "true") == 0;
        return *option->flag || strcmp(value, "false") == 0 ||
               error_input(error, "--%s: '%s' is neither true nor false", option->name, value);
    }
    if (!value)
        return error_input(error, "--%s needs a value", option->name);
    if (option->choices)
        return set_choice(option, value, error);
    if (option->integer || option->number)
        return set_number(option, value, error);
    if (option->list)
        PUSH(*option->list, value);
    else
        *option->text = value;
    return true;
}

int options_read(const Usage *usage, int argc, char **argv, Error *error)
{
    file_guard_streams();
    int count = 0;
    while (usage->options && usage->options[count].name)
        count++;
    struct option table[count + 3];
    char letters[2 * count + 4], *next = stpcpy(letters, ":h");
    for (int i = 0; i < count; i++) {
        if (usage->options[i].letter)
            next += sprintf(next, "%c%s", usage->options[i].letter, usage->options[i].flag ? "" : ":");
        int argument = usage->options[i].flag ? optional_argument : required_argument;
        table[i] = (struct option){usage->options[i].name, argument, NULL, FIRST_OPTION + i};
    }
    if (letters[2])
        stpcpy(next, "v");
    table[count] = (struct option){"help", no_argument, NULL, HELP};
    table[count + 1] = (struct option){"version", no_argument, NULL, VERSION};
    table[count + 2] = (struct option){0};

    const char *tool = program_invocation_short_name;
    for (int found; !error->status && (found = getopt_long(argc, argv, letters, table, NULL)) != -1;) {
        for (int i = 0; i < count; i++)
            found = found == usage->options[i].letter ? FIRST_OPTION + i : found;
        if (found == HELP)
            print_help(usage, count);
        else if (found == VERSION)
            printf("%s (Crosstown) %s\n", tool, CROSSTOWN_VERSION);
        else if (found == ':')
            error_input(error, "%s needs a value", argv[optind - 1]);
        else if (found < FIRST_OPTION || found >= FIRST_OPTION + count)
            error_input(error, "unknown option %s; see %s --help", argv[optind - 1], tool);
        else
            set_option(&usage->options[found - FIRST_OPTION], optarg, error);
        if (found == HELP || found == VERSION)
            exit(STATUS_OK);
    }
    if (argc - optind < usage->min_operands)
        error_input(error, "needs %s; see %s --help", usage->operands, tool);
    if (argc - optind > usage->max_operands)
        error_input(error, "unexpected argument '%s'; see %s --help", argv[optind + usage->max_operands],
                    tool);
    return optind;
}

int options_parse(const Usage *usage, int argc, char **argv)
{
    Error error = {0};
    int first = options_read(usage, argc, argv, &error);
    if (error.status)
        exit(error_report(&error));
    return first;
}
