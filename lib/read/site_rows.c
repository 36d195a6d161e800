/* A row of the sites is a hub, a tip or a yard. */
#include "read/book.h"

/* The fleet names the sites, and its places come before theirs. */
void site_rows_name(Book *book)
{
    Form *form = &book->sites;
    Problem *problem = book->problem;
    problem->sites = ARENA_NEW(&problem->arena, Site, form->sheet.row_count);
    if (form->sheet.row_count && form->plain[FIELD_ID] == NONE)
        mistakes_add(&form->mistakes, form->sheet.header_line,
                     "the header needs an id, for the fleet to name");
    for (form->row = 0; form->row < form->sheet.row_count && !mistakes_full(&form->mistakes); form->row++) {
        const char *id = book_id(form);
        Site *site = id ? draft_site(&book->draft, id) : NULL;
        if (site)
            site->place = book->fleet.sheet.row_count + form->row;
        else if (id)
            book_blame(book, form, form->plain[FIELD_ID]);
    }
}

static bool any_is_used(const Problem *problem)
{
    for (const VehicleType *type = problem->types; type < problem->types + problem->type_count; type++)
        if (type->reload_sites.count || (type->end >= 0 && type->end != type->start))
            return true;
    return false;
}

void site_rows_read(Book *book)
{
    Form *form = &book->sites;
    Problem *problem = book->problem;
    if (!form->sheet.row_count)
        return;
    WindowColumns columns = windows_find(form, FIELD_WINDOW);
    for (form->row = 0; form->row < form->sheet.row_count && !mistakes_full(&form->mistakes); form->row++) {
        Site unused, *site = form->row < problem->site_count ? &problem->sites[form->row] : &unused;
        Dating *dating = &book->days.sites[form->row];
        Windows windows;
        positions_add_depot(book, form);
        windows_read(form, &columns, &windows);
        dating->date = windows_date(book, &windows, NONE);
        site->windows = windows_add(book, form, &columns, &windows, dating);
        site->service = book_amount(form, FIELD_SERVICE, 0);
    }
    if (!any_is_used(problem) && !book->fleet.mistakes.count)
        problem_warn(problem, "%s: no vehicle uses a site; the fleet names them under reload_at or end",
                     basename(form->mistakes.path));
}
