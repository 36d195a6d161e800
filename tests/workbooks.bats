#!/usr/bin/env bats
# .xlsx files, in place of any CSV.
load helpers
load import
load sheets

workbook() { "$BATS_TEST_DIRNAME/workbook" "$@"; }
texts() { printf '<c t="inlineStr"><is><t>%s</t></is></c>' "$@"; }
numbers() { printf '<c><v>%s</v></c>' "$@"; }
styled() { printf '<c s="%s"><v>%s</v></c>' "$@"; }
row() { printf '<row>%s</row>' "$*"; }
BOOK=(stops.xlsx --fleet fleet.csv)

@test "dates, times and numbers are read by their cell formats" {
    {
        row "$(texts Monday)"
        row "$(texts id x y service window_start window_end release Ordered Days)"
        row "$(styled 5 42)" "$(numbers 1.234 0.10000000000000001)" \
            "$(styled 1 3.472222222222222E-3 2 46391.354166666664 3 1.0625 1 0.29166666666666669 4 46389 6 2.5)"
    } | workbook stops.xlsx
    gives '[["00042"],1.234,[300],[25200],["2027-01-02","2.5"]]' \
        '[.stops.id, .places.x[1], .stops.service, .stops.release, .cells]' "${BOOK[@]}"
    gives '[[8.5,25.5]]' "$HOURS" "${BOOK[@]}"
}

@test "shared texts, gaps, formulas and remarks at the side are read, and mistakes name the row" {
    local head strings='<si><t>id</t></si><si><r><t>Caf</t></r><r><t>_x00E9_</t></r><rPh><t>aid</t></rPh></si>'
    head=$(row '<c t="s"><v>0</v></c>' "$(texts note x y)")
    workbook stops.xlsx "$strings" <<<"$head<row r='7'><c r='A7' t='s'><v>1</v></c><c r='C7'><f>1+2</f><v>3</v></c>
        $(numbers 4)</row>$(row "$(texts B ring)$(numbers 1 1)<c r='F8' t='b'><v>1</v></c>")"
    gives '[["Café","B"],[0,3,1],["","","ring","TRUE"]]' '[.stops.id, .places.x, .cells]' "${BOOK[@]}"
    workbook stops.xlsx "$strings" <<<"$head<row r='7'>$(texts A B)<c><f>1+2</f><v/></c>$(numbers 4)</row>"
    refused 'stops.xlsx: line 7: x: "=1+2" is a formula without its result' vrp-import "${BOOK[@]}"
}

@test "the fleet and the plan to start from may be workbooks too, under any name" {
    stops id,x,y A,1,1 B,2,2
    { row "$(texts id x y)" && row "$(texts van)$(numbers 0 0)"; } | workbook fleet.csv
    { row "$(texts vehicle id)" && row "$(texts van B)" && row "$(texts van A)"; } | workbook plan.xlsx
    contains "$(vrp-import "${SHEETS[@]}" --start plan.xlsx | vrp-export --output -.sol)" 'Route #1: 2 1'
}

@test "a workbook that is damaged, old or too large is refused quickly" {
    row "$(texts id x y)" | workbook whole.xlsx && head -c 900 whole.xlsx >stops.xlsx
    refused 'damaged or cut short' vrp-import "${BOOK[@]}"
    printf '\xd0\xcf\x11\xe0' >stops.xlsx && refused 'old .xls' vrp-import "${BOOK[@]}"
    head -c 40000000 /dev/zero | tr '\0' ' ' | workbook stops.xlsx
    refused 'unpacks to more than the limit' limited vrp-import "${BOOK[@]}"
    printf '<a>%.0s' {1..70} | workbook stops.xlsx && refused 'limit of 64 levels' vrp-import "${BOOK[@]}"
    { row "$(texts id x y)" && printf '<row><c t="s"><v>0</v></c></row>%.0s' {1..1000}; } |
        workbook stops.xlsx "<si><t>$(printf '%0100000d' 0)</t></si>"
    refused 'unpacks to more than the limit' limited vrp-import "${BOOK[@]}"
}

@test "a point is decimal in a number, and in a text follows the other texts" {
    { row "$(texts id x y)" && row "$(texts A 2.450)$(numbers 1.234)" && row "$(texts B 0,5 1)"; } | workbook stops.xlsx
    gives '[[0,2450,0.5],[0,1.234,1]]' '[.places.x, .places.y]' "${BOOK[@]}"
}
