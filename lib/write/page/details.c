#include "write/page/details.h"

#include <ctype.h>

#include "base/text.h"
#include "read/fields.h"
#include "write/report.h"

enum { FEWEST_DIGITS = 6 };

static bool is_about_money(const char *header, const char *key)
{
    /* A driver must know what to take at the door. */
    if (key_has_word(key, "cod cash collect"))
        return false;
    /* "Order total", but not "Total parcels". */
    const char *last = strrchr(key, '_') ? strrchr(key, '_') + 1 : key;
    return text_among(last, "value total amount rate") ||
           key_has_word(key,
                        "cost costs price prices margin profit revenue sales turnover fee fees charge "
                        "charges tariff wage salary commission discount subtotal vat "
                        "eur usd gbp chf preis kosten betrag prix coût precio preço prezzo prijs pris") ||
           strchr(header, '$') || strstr(header, "€") || strstr(header, "£");
}

/* "Usual driver" and "Driver name", but not "Driver notes". */
static bool names_a_driver(const char *key)
{
    return key_has_word(key, "driver drivers technician courier vehicle van") &&
           !key_has_word(key,
                         "note notes instruction instructions comment comments remark remarks message info "
                         "access parking");
}

static bool is_phone(const char *key)
{
    return key_has_word(key, "phone phones telephone tel mobile mob cell cellphone contact whatsapp telefon "
                             "telefonnummer handy téléphone teléfono telefono telefone telefoon tlf mobil") &&
           !key_has_word(key, "email mail id date");
}

Details details_new(Arena *arena, const Problem *problem)
{
    Details details = {.problem = problem, .columns = ARENA_NEW(arena, Detail, problem->column_count)};
    int ranks[COUNT_OF(details.address)];
    for (int part = 0; part < COUNT_OF(ranks); part++) {
        details.address[part] = NONE;
        ranks[part] = INT_MAX;
    }
    for (int column = 0; column < problem->column_count; column++) {
        const char *header = problem->column_names[column], *key = field_key(arena, header);
        bool at_pickup = key_has_word(key, "pickup pick collection sender origin");
        int rank = INT_MAX - 1, part = address_part(arena, header, &rank);
        if (part == NONE && key_has_word(key, "address") && !key_has_word(key, "email mail billing invoice"))
            part = (at_pickup ? PART_COUNT : 0) + PART_ADDRESS;
        if (part != NONE && rank < ranks[part]) {
            details.address[part] = column;
            ranks[part] = rank;
        }
        bool at_delivery = part != NONE || key_has_word(key, "dropoff drop delivery recipient destination");
        details.columns[column] = (Detail){.withheld = is_about_money(header, key) || names_a_driver(key),
                                           .is_phone = is_phone(key),
                                           .is_address = part != NONE,
                                           .end = at_pickup     ? STOP_PICKUP
                                                  : at_delivery ? STOP_DELIVERY
                                                                : STOP_JOB};
    }
    return details;
}

const char *details_cell(const Details *details, int stop, int column)
{
    if (column == NONE || details->columns[column].withheld)
        return "";
    int kind = details->problem->stops[stop].kind, end = details->columns[column].end;
    return kind == STOP_JOB || end == STOP_JOB || end == kind ? stop_cell(details->problem, stop, column)
                                                              : "";
}

const char *details_address(Arena *arena, const Details *details, int stop)
{
    const Problem *problem = details->problem;
    const char *parts[PART_COUNT];
    int first = problem->stops[stop].kind == STOP_PICKUP ? PART_COUNT : 0;
    for (int part = 0; part < PART_COUNT; part++)
        parts[part] = details_cell(details, stop, details->address[first + part]);
    const char *address = address_join(arena, parts);
    return *address || !problem->addresses ? address : problem->addresses[problem->stops[stop].place];
}

/* Whether a number of `length` digits goes on here. A slash or a bracket belongs to an area code, or else
 * begins another number or a note; so do "9am" and "9:30". Spaces and dashes may be of any script. */
static bool number_goes_on(const char *at, int length)
{
    size_t digits = *at == ' ' ? strspn(at + 1, "0123456789") : 0;
    if (digits && digits <= 2 &&
        (at[digits + 1] == ':' || (isalpha((unsigned char)at[digits + 1]) && at[digits + 1] != 'x')))
        return false;
    return *at &&
           (!isascii(*at) || strchr(length <= FEWEST_DIGITS ? "0123456789 ).-(/" : "0123456789 ).-", *at));
}

bool details_next_phone(const char **text, char number[PHONE_SIZE])
{
    for (const char *at = *text; *(at += strcspn(at, "+0123456789"));) {
        int length = 0;
        for (number[length++] = *at++; number_goes_on(at, length); at++)
            if (*number == '+' && strncmp(at, "(0)", 3) == 0)
                at += 2; /* dialled only from within the country */
            else if (isdigit((unsigned char)*at) && length++ < PHONE_SIZE - 1)
                number[length - 1] = *at;
        if (length >= FEWEST_DIGITS && length < PHONE_SIZE) {
            number[length] = '\0';
            *text = at;
            return true;
        }
    }
    return false;
}
