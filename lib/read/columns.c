#include "read/columns.h"

#include <stdarg.h>
#include <stdio.h>

static bool renames(Arena *arena, const char *rename, const char *header)
{
    const char *equals = strrchr(rename, '=');
    return equals && text_is(field_key(arena, arena_text(arena, rename, (size_t)(equals - rename))),
                             field_key(arena, header));
}

/* What --column says that the header means, or NULL. */
static const char *renamed(Form *form, const char *header)
{
    for (int i = 0; form->renames && i < form->renames->count; i++)
        if (renames(&form->sheet.arena, form->renames->items[i], header))
            return strrchr(form->renames->items[i], '=') + 1;
    return NULL;
}

/* Whether a column that --column gives this name stays one of the user's own. */
static bool keeps_own(Arena *arena, const char *ours)
{
    return text_among(ours, "ignore") || address_part(arena, ours, NULL) != NONE;
}

void form_find_address(Form *form)
{
    int ranks[COUNT_OF(form->address)];
    for (int part = 0; part < COUNT_OF(ranks); part++) {
        form->address[part] = NONE;
        ranks[part] = INT_MAX;
    }
    for (int i = 0; i < form->sheet.width; i++) {
        const char *ours = renamed(form, form->sheet.header[i]);
        int rank, part = address_part(&form->sheet.arena, ours ? ours : form->sheet.header[i], &rank);
        if (part != NONE && form->columns[i].field == NONE && (ours || rank < ranks[part])) {
            form->address[part] = i;
            ranks[part] = ours ? -1 : rank;
        }
    }
}

bool form_is_renamed(Form *form, int column)
{
    return renamed(form, form->sheet.header[column]);
}

const char *form_key(Form *form, int column)
{
    return field_key(&form->sheet.arena, form->sheet.header[column]);
}

/* A name for the other sheet only, as in --column kg=capacity, leaves this one's header as it is. */
static Column match_header(Form *form, SheetKind kind, const char *header, int index)
{
    const char *ours = renamed(form, header);
    if (address_part(&form->sheet.arena, ours ? ours : header, NULL) >=
        PART_COUNT) /* pickup_street is no load */
        return OWN_COLUMN;
    Column column = ours ? field_named(&form->sheet.arena, kind, ours) : OWN_COLUMN;
    column.by_word = column.rank >= RANK_GUESSED;
    column.rank = -1;
    if (column.field != NONE || (ours && keeps_own(&form->sheet.arena, ours)))
        return column;
    return field_guess(&form->sheet, kind, header, index);
}

static bool knows(const char *header, void *context)
{
    Form *form = context;
    return match_header(form, form->kind, header, NONE).field != NONE;
}

int form_fits(Form *form, SheetKind kind)
{
    int count = 0;
    for (int i = 0; i < form->sheet.width; i++) {
        Column column = match_header(form, kind, form->sheet.header[i], NONE);
        count += column.field != NONE && column.field != FIELD_ID && column.measure != MEASURE_DEGREES;
    }
    return count;
}

bool form_check_rename(Form *forms[], int count, const char *rename, Error *error)
{
    Arena *arena = &forms[0]->sheet.arena;
    const char *ours = strrchr(rename, '=');
    if (!ours++)
        return error_input(error, "--column %.80s: expected THEIRS=OURS", rename);
    bool found = false;
    for (Form **form = forms; form < forms + count; form++)
        for (int i = 0; i < (*form)->sheet.width; i++) {
            if (!renames(arena, rename, (*form)->sheet.header[i]))
                continue;
            if (keeps_own(arena, ours) || field_named(arena, (*form)->kind, ours).field != NONE)
                return true;
            found = true;
        }
    return error_input(error, "--column %.80s: %s", rename,
                       found       ? "that file has no such column of ours"
                       : count > 2 ? "no file has that header"
                                   : "neither file has that header");
}

int form_find(const Form *form, Field field, const char *suffix)
{
    for (int i = 0; i < form->sheet.width; i++)
        if (form->columns[i].field == (int)field && text_is(form->columns[i].suffix, suffix))
            return i;
    return NONE;
}

bool form_refuse(Form *form, int column, const char *format, ...)
{
    char why[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);
    const char *header = form->sheet.header[column];
    return mistakes_add(&form->mistakes, form->sheet.header_line,
                        "\"%.80s\" %s, or give --column '%.80s=ignore'", header, why, header);
}

/* Of two columns for one field, the one with the surer name counts and the other is the user's own. Any
 * of two guessed ids will do. */
static void resolve_claims(Form *form)
{
    const Sheet *sheet = &form->sheet;
    for (int i = 0; i < sheet->width; i++)
        form->columns[i] = OWN_COLUMN;
    for (int i = 0; i < sheet->width; i++) {
        Column claim = form->claims[i];
        int rival = claim.field == NONE ? NONE : form_find(form, (Field)claim.field, claim.suffix);
        form->columns[i] = claim;
        if (rival == NONE)
            continue;
        bool harmless = form->kind == SHEET_PLAN || (claim.field == FIELD_ID && claim.rank >= RANK_GUESSED);
        if (form->columns[rival].rank == claim.rank && !harmless) {
            form_refuse(form, i, "and \"%.80s\" mean the same; remove one", sheet->header[rival]);
            form->claims[i] = OWN_COLUMN;
        }
        form->columns[form->columns[rival].rank <= claim.rank ? i : rival] = OWN_COLUMN;
    }
    for (int field = 0; field < FIELD_COUNT; field++)
        form->plain[field] = form_find(form, (Field)field, "");
}

void form_assign(Form *form, int column, Column meaning)
{
    form->claims[column] = meaning;
    resolve_claims(form);
}

void form_disown(Form *form, Field field)
{
    while (form->plain[field] != NONE)
        form_assign(form, form->plain[field], OWN_COLUMN);
}

bool form_varies(const Form *form, int column)
{
    const char *first = "";
    for (int row = 0; row < form->sheet.row_count; row++) {
        const char *cell = sheet_cell(&form->sheet, row, column);
        if (*first && *cell && !text_is(cell, first))
            return true;
        first = *first ? first : cell;
    }
    return false;
}

/* Beside a column of ranges, one such as service_start is a log of what happened. */
static void disown_loose_bounds(Form *form, Field range)
{
    if (form->plain[range] == NONE || !form->filled[form->plain[range]])
        return;
    for (int i = 0; i < form->sheet.width; i++) {
        Column claim = form->claims[i];
        if (claim.field > (int)range && claim.field <= (int)range + 2 && claim.rank == RANK_LOOSE)
            form->claims[i] = OWN_COLUMN;
    }
    resolve_claims(form);
}

bool form_open(Form *form, const Input *input)
{
    Sheet *sheet = &form->sheet;
    form->mistakes.error = form->error;
    if (!sheet_read(input, knows, form, sheet, &form->mistakes))
        return false;
    form->columns = ARENA_NEW(&sheet->arena, Column, sheet->width);
    form->claims = ARENA_NEW(&sheet->arena, Column, sheet->width);
    form->filled = ARENA_NEW(&sheet->arena, bool, sheet->width);
    for (int row = 0; row < sheet->row_count; row++)
        for (int i = 0; i < sheet->width; i++)
            form->filled[i] = form->filled[i] || *sheet_cell(sheet, row, i);
    for (int i = 0; i < sheet->width; i++)
        form->claims[i] = match_header(form, form->kind, sheet->header[i], i);

    resolve_claims(form);
    disown_loose_bounds(form, form->kind == SHEET_FLEET ? FIELD_SHIFT : FIELD_WINDOW);
    cells_find_decimal_mark(form, NONE);
    return !form->error || !form->error->status;
}
