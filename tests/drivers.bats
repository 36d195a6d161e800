#!/usr/bin/env bats
# --output FOLDER/: a page for each driver.
load helpers

# Red has two orders at Ann's door, and then Bob. Blue has Cy.
setup() {
    enter_scratch
    cat >stops.csv <<'EOF'
id,lat,lon,demand_kg,Street,House No,Phone,Driver notes,Order total,Price (EUR),Cash to collect,Usual driver
A1,51.5,-0.1,3,Elm Row,7,+44 (0)20 7946 0001,,71.31,71.32,,Zelda
A2,51.5,-0.1,4,Elm Row,7,+44 (0)20 7946 0001,"<img src=x onerror=""alert(1)"">",71.33,71.34,12.50,Zelda
B,51.52,-0.1,5,Oak Way,2,020/7946-0002 or 07700 900003,,71.35,71.36,,Zelda
C,51.437,-0.123,6,Yew Close,9,none,,71.37,71.38,,Zelda
EOF
    printf '%s\n' id,lat,lon,shift_start,fixed_cost,capacity_kg {red,blue},51.48,-0.1,08:00,8642,900 >fleet.csv
    printf '%s\n' vehicle,id red,A1 red,A2 red,B blue,C >start.csv
}

export_plan() {
    vrp-import stops.csv --fleet fleet.csv --start start.csv | vrp-export --quiet "$@"
}

links() {
    grep -o "href=\"$1[^\"]*" "$2" | cut -d'"' -f2 | xargs
}

@test "a driver's page has their own stops, and nothing of other drivers or prices" {
    run -0 export_plan --output drivers/
    contains "$output" 'leave out the column "Order total"' '"Price (EUR)"' '"Usual driver"'
    [ "$(echo drivers/*)" = "drivers/blue.html drivers/red.html" ]
    contains "$(cat drivers/red.html)" 'Elm Row 7' A2 'Oak Way 2' 12.50 'Driver notes' '&#60;img src=x onerror=&#34;'
    run -1 grep -iE 'blue|Yew|51\.437|71\.3|8642|cost|price|Zelda|<img|<script' drivers/red.html
    run -1 grep -E '\bred\b|Elm|Oak|7946' drivers/blue.html
}

@test "a door has one link to navigate, and one for each number to call" {
    export_plan --output drivers/
    [ "$(links geo: drivers/red.html)" = "$(printf 'geo:%s?q=%s\n' 51.48,-0.1{,} 51.5,-0.1{,} 51.52,-0.1{,} 51.48,-0.1{,} | xargs)" ]
    [ "$(links tel: drivers/red.html)" = "tel:+442079460001 tel:02079460002 tel:07700900003" ]
    [ -z "$(links tel: drivers/blue.html)" ]
    contains "$(grep 'Elm Row' drivers/red.html)" '>1–2<' '2 orders' '3 kg' '4 kg' '7 kg'
}

@test "a call dials the number, and not the note after it" {
    sed -i 's/,[^,]*$//' fleet.csv
    printf '%s\n' id,lat,lon,Mobile,'Contact email' $'A1,51.5,0,07700\xc2\xa0900\xe2\x80\x91001,a1234567@b.c' 'A2,51.6,0,(020) 7946 0002 (2nd floor),' \
        'B,51.7,0,555-010-0003 9am to 5pm,' 'C,51.8,0,555 010 0004x12,' >stops.csv
    sed -i s/blue/red/ start.csv
    export_plan --output drivers/
    [ "$(links tel: drivers/red.html)" = "tel:07700900001 tel:02079460002 tel:5550100003 tel:5550100004" ]
}

@test "two addresses at one position are two doors" {
    sed -i '/^A2/s/Elm Row,7/Elm Row,9/' stops.csv
    export_plan --output drivers/
    [ "$(grep -c 'Elm Row' drivers/red.html)" = 2 ]
}

@test "without degrees, the link to navigate has the address" {
    printf '%s\n' id,x_km,y_km,address 'A1,1,1,"Mill & Co, ""Å"""' >stops.csv
    printf '%s\n' id,x_km,y_km red,0,0 >fleet.csv
    printf '%s\n' vehicle,id red,A1 >start.csv
    export_plan --output drivers/
    [ "$(links geo: drivers/red.html)" = 'geo:0,0?q=Mill%20%26%20Co%2C%20%22%C3%85%22' ]
}

@test "any id gives a safe file name of its own" {
    local ids=(../../up a/b 'a b' .. -rf CON index 'José Ñ' '<b>' "$(printf 'é%.0s' {1..150})") i
    echo id,x,y | tee stops.csv >fleet.csv
    echo vehicle,id >start.csv
    for i in "${!ids[@]}"; do
        echo "s$i,$i,100" >>stops.csv
        echo "${ids[i]},0,0" >>fleet.csv
        echo "${ids[i]},s$i" >>start.csv
    done
    export_plan --output drivers/
    find drivers -type f -printf '%P\n' | LC_ALL=C sort >names
    [ "$(sed -E 's/~[0-9a-f]{8}/~/; s/(é){40}/é/; s/\.html$//' names | xargs)" = 'CON~ José-Ñ a-b~ a-b~ b driver~ index~ rf up é' ]
    # With its namesake idle, a driver keeps their file.
    local own
    own=$(grep -l '<b>s2</b>' drivers/*)
    sed -i '/^a\/b/d' start.csv
    export_plan --output drivers/
    [ "$(echo drivers/a-b*)" = "$own" ]
}

@test "an earlier plan's pages go, and every other file stays" {
    export_plan --output drivers/
    cp drivers/blue.html 'drivers/blue on Monday.html'
    echo mine >drivers/notes.html
    sed -i s/blue/red/ start.csv
    export_plan --output drivers/ --output drivers/plan.html
    [ "$(cd drivers && echo *)" = "blue on Monday.html notes.html plan.html red.html" ]
    grep -q Yew drivers/red.html
}

@test "a page takes the place of no file of the user's, nor of a link" {
    mkdir drivers
    echo mine | tee drivers/red.html >elsewhere
    ln -s ../elsewhere drivers/blue.html
    run -0 export_plan --output drivers/
    contains "$output" "the driver's page is red~2.html"
    export_plan --output drivers/
    [ "$(cat drivers/red.html elsewhere | xargs)" = "mine mine" ]
    [ "$(cd drivers && printf '%s\n' * | LC_ALL=C sort | xargs)" = "blue.html blue~2.html red.html red~2.html" ]
}

@test "a run that fails changes no page, and a bad folder is refused before the search" {
    export_plan --output drivers/
    cp -r drivers before
    sed -i s/blue/red/ start.csv
    refused "cut short" vrp-export --output drivers/ < <(vrp-import stops.csv --fleet fleet.csv --start start.csv | head -c -5)
    diff -r before drivers
    refused "cannot write in no/drivers/" vrp-export --preflight --output no/drivers/
    refused "Not a directory" vrp-export --preflight --output stops.csv/
    refused "in / for a folder" vrp-export --preflight --output drivers
    vrp-export --preflight --output new/
    [ ! -e new ]
}

@test "a page works on a phone without scripts, and prints 25 stops a page" {
    command -v chromium-headless-shell || command -v chromium || skip "Chromium is not installed"
    export_plan --output drivers/
    sed -i '1s/$/,capacity_crates/; 2,$s/$/,200/' fleet.csv
    echo id,lat,lon,demand_kg,demand_crates,window,address,customer,phone,note >stops.csv
    echo vehicle,id >start.csv
    for i in {10..59}; do
        echo "SO-204$i,51.5$i,-0.1,12,3,08:00-17:00,\"$i Marlborough Road, London N19 4NF\",Maria Fernandes,07700 9000$i,Ring twice" >>stops.csv
        echo "red,SO-204$i" >>start.csv
    done
    export_plan --output long/ --output long.html
    timeout 120 python3 -B "$ROOT/tests/page/drive.py"
}
