/* Rows that say several things of a node become a table for each. */
#include "base/text.h"
#include "read/vrplib.h"

/* Makes `width` columns of one table, from `column` on, a table of their own. */
static void take_columns(Vrplib *file, const Table *from, int column, int width, TableName name, Error *error)
{
    Table *table = &file->tables[name];
    if (table->line || table->shared) {
        error_input(error, "line %d: %s and %s say the same thing; keep one", from->line, from->name,
                    table->name);
        return;
    }
    *table = (Table){.name = from->name, .line = from->line};
    for (const TableRow *row = from->rows; row < from->rows + from->row_count; row++)
        APPEND(table->rows, table->row_count, table->row_capacity,
               (TableRow){row->line, row->first + column, width + 1});
}

static bool part_customers(Vrplib *file, Error *error)
{
    const Table *table = &file->tables[TABLE_CUSTOMER];
    take_columns(file, table, 0, 2, TABLE_NODE_COORD, error);
    take_columns(file, table, 2, 1, TABLE_DEMAND, error);
    take_columns(file, table, 3, 2, TABLE_TIME_WINDOW, error);
    take_columns(file, table, 5, 1, TABLE_SERVICE_TIME, error);
    if (table->rows[0].count > 7)
        take_columns(file, table, 6, 2, TABLE_SIBLINGS, error);
    return !error->status;
}

/* LKH's section: a demand, a window, a service time, and two numbers whose meaning the TYPE gives. */
static bool part_pickups_and_deliveries(Vrplib *file, Error *error)
{
    const Table *table = &file->tables[TABLE_PICKUP_AND_DELIVERY];
    bool timed = false; /* a file without windows closes them all at 0 */
    for (const TableRow *row = table->rows; row < table->rows + table->row_count; row++)
        timed |= file->numbers[row->first + 3] > 0;
    if (timed)
        take_columns(file, table, 1, 2, TABLE_TIME_WINDOW, error);
    take_columns(file, table, 3, 1, TABLE_SERVICE_TIME, error);
    if (file->type && text_among(file->type, "VRPSPD VRPSPDTW VRPMPD")) {
        take_columns(file, table, 4, 1, TABLE_BACKHAUL, error);
        take_columns(file, table, 5, 1, TABLE_DEMAND, error);
        return !error->status;
    }
    if (file->tables[TABLE_CAPACITY].name)
        take_columns(file, table, 0, 1, TABLE_DEMAND, error);
    take_columns(file, table, 4, 2, TABLE_SIBLINGS, error);
    return !error->status;
}

bool vrplib_part_columns(Vrplib *file, Error *error)
{
    if (file->tables[TABLE_CUSTOMER].line)
        return part_customers(file, error);
    return !file->tables[TABLE_PICKUP_AND_DELIVERY].line || part_pickups_and_deliveries(file, error);
}
