/* Whether 01/02/2027 is in January or in February: the other dates must tell. */
#include "base/numbers.h"
#include "read/book.h"

typedef enum { DAY_FIRST, MONTH_FIRST } Order;

/* What the dates of one or more sheets show. */
typedef struct {
    bool needs[2];         /* per Order: a date can be read in no other way */
    int first[2], last[2]; /* per Order, of all dates */
    int row, column;       /* of the first date that can be read in two ways; the column may be NONE */
} Evidence;
#define NO_EVIDENCE ((Evidence){.first = {INT_MAX, INT_MAX}, .column = NONE})

static void weigh(Evidence *evidence, TypedDate date)
{
    int days[2] = {date.day_first, date.month_first};
    for (int order = 0; order < 2; order++) {
        int day = days[order] == NONE ? days[!order] : days[order];
        evidence->needs[order] |= days[order] != NONE && days[!order] == NONE;
        if (day != NONE) {
            evidence->first[order] = MIN(evidence->first[order], day);
            evidence->last[order] = MAX(evidence->last[order], day);
        }
    }
}

/* Most cells are plain times, which need not be folded and searched. */
static bool may_have_date(const char *cell)
{
    size_t length = strlen(cell);
    return length >= strlen("4/1/27") && (length > strlen("08:00-12:00") || !strchr(cell, ':'));
}

static void weigh_dates(Form *form, Evidence *own, Evidence *all)
{
    for (int column = 0; column < form->sheet.width; column++) {
        if (form->columns[column].field != FIELD_DATE && form->columns[column].measure != MEASURE_CLOCK)
            continue;
        for (form->row = 0; form->row < form->sheet.row_count; form->row++) {
            const char *text = may_have_date(cell_text(form, column)) ? cell_folded(form, column) : "";
            TypedDate date;
            for (size_t length; text += typed_find_date(text, &length, &date), length; text += length) {
                weigh(own, date);
                weigh(all, date);
                bool doubtful =
                    date.day_first != date.month_first && MIN(date.day_first, date.month_first) != NONE;
                if (doubtful && own->column == NONE) {
                    own->row = form->row;
                    own->column = column;
                }
            }
        }
    }
}

/* By a date such as 13/01/2027; or NONE. */
static int needed_order(const Evidence *evidence)
{
    return evidence->needs[DAY_FIRST] == evidence->needs[MONTH_FIRST] ? NONE : evidence->needs[MONTH_FIRST];
}

/* Consecutive days lie months apart if day and month are swapped, so the order that keeps them close wins. */
static int closer_order(const Evidence *all)
{
    enum { FORTNIGHT = 14, MONTH = 28 };
    for (int order = 0; order < 2; order++)
        if (all->last[order] - all->first[order] <= FORTNIGHT &&
            all->last[!order] - all->first[!order] >= MONTH)
            return order;
    return NONE;
}

void dates_choose_order(Book *book)
{
    Evidence all = NO_EVIDENCE, own[COUNT_OF(book->forms)];
    for (int i = 0; i < book->form_count; i++) {
        own[i] = NO_EVIDENCE;
        weigh_dates(book->forms[i], &own[i], &all);
    }
    for (int i = 0; i < book->form_count; i++) {
        Form *form = book->forms[i];
        if (own[i].column == NONE)
            continue;
        int order = needed_order(&own[i]) != NONE ? needed_order(&own[i]) : needed_order(&all);
        if (order == NONE && (order = closer_order(&all)) != NONE)
            problem_warn(book->problem,
                         "%s: dates are read with the %s first, as they then lie close together",
                         basename(form->mistakes.path), order == MONTH_FIRST ? "month" : "day");
        form->month_first = order == MONTH_FIRST;
        form->row = own[i].row;
        if (order == NONE && all.first[DAY_FIRST] == all.last[DAY_FIRST] &&
            all.first[MONTH_FIRST] == all.last[MONTH_FIRST] && book->fleet.plain[FIELD_WEEKDAYS] == NONE) {
            book->date_is_unclear = true;
            form_disown(form, FIELD_DATE);
        } else if (order == NONE) {
            cell_fail(form, own[i].column,
                      "could have the day or the month first; write dates as 2027-01-04");
        }
    }
}
