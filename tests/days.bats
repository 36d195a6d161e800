#!/usr/bin/env bats
# Dates in sheets, and plans over several days. Day 20822 is Monday 2027-01-04.
# shellcheck disable=SC2016
load helpers
load import
load sheets

solve() { vrp-run solve "${SHEETS[@]}" --rounds 3 --quiet --output plan.csv; }
# Each vehicle's id, day and shift, and each stop's windows, in hours.
FLEET='. as $p | [.vehicles.id, .vehicles.type] | transpose | map(.[1] as $t | [.[0], ($p.types | .day[$t] // 0,
    (.shift_start[$t] // 0, .shift_end[$t] // "inf" | numbers /= 3600 | numbers |= round))])'
WINDOWS=". as \$p | ($HOURS) as \$w | [.stops.windows | range(0; length; 2) as \$i | \$w[.[\$i]:.[\$i] + .[\$i + 1]]
    | flatten | map(numbers |= round)]"

@test "a vehicle works on each date that the stops name, with its shift and its breaks" {
    stops id,x,y,date,window A,1,1,2027-01-06, B,1,1,2027-01-04,9-10 C,1,1,,14-15 D,1,1,, 'E,1,1,2027-01-06,before 12:00'
    fleet id,x,y,count,shift,break,break_window van,0,0,2,8-17,30,12-13
    reads 20822 .first_day
    reads '[["van-1",0,8,17],["van-1",2,56,65],["van-2",0,8,17],["van-2",2,56,65]]' "$FLEET"
    reads '[[48,72],[9,10],[14,15,62,63],[],[48,60]]' "$WINDOWS"
    reads '[12,60]' '[.windows.open[.breaks.windows[0, 2]] / 3600]'
}

@test "a row with a date replaces the row without, and a pin follows the driver" {
    stops id,x,y,date,vehicle A,1,1,2027-01-04,bo B,1,1,2027-01-05,van-2 C,1,1,2027-01-06,van
    fleet Driver,x,y,date,shift,count,available van,0,0,2027-01-05,8-12,2, bo,0,0,,9-17,, van,0,0,,8-17,1, bo,0,0,2027-01-05,,,no
    reads '[["van-1",0,8,17],["van-1",1,32,36],["van-1",2,56,65],["van-2",1,32,36],["bo",0,9,17],["bo",2,57,65]]' "$FLEET"
    reads '[4,2,3,1,0,4]' .stops.pin
    fleet id,x,y,date bo,0,0,2027-01-04 Bo,0,0,2027-01-04 && fails 'line 3: id: the id "Bo" is repeated on that date'
    { echo id,x,y,date && seq -f bo,0,0,%g-01-04 2001 2300; } >fleet.csv
    fails '"bo" has more than the limit of 180 days'
    stops id,x,y,date,vehicle A,1,1,2027-01-04,bo
    fleet id,x,y,date,available bo,0,0,, bo,0,0,2027-01-04,no && fails 'needs "bo", which works on none of the days'
}

@test "a row works on its weekdays alone" {
    stops id,x,y,date A,1,1,2027-01-04 B,1,1,2027-01-06 C,1,1,2027-01-09
    fleet 'id,x,y,Working days' a,0,0,Mon-Wed 'b,0,0,"Tues, Wednesday and Sat"' 'c,0,0,Fri to Mon' d,0,0,
    reads '"a0 a2 b2 b5 c0 c5 d0 d2 d5"' "$FLEET"' | map("\(.[0])\(.[1])") | join(" ")'
    stops id,x,y A,1,1 && says 'every vehicle works, whatever its "Working days", as no row has a date'
    fleet id,x,y,weekdays a,0,0,Mon- && fails 'weekdays: "Mon-" is not weekdays such as'
}

@test "dates in the fleet alone give the days" {
    stops id,x,y,window A,1,1,9-10
    fleet id,x,y,shift_start,shift_end 'a,0,0,2027-01-04 08:00,2027-01-04 12:00' 'a,0,0,2027-01-05 08:00,2027-01-05 17:00' b,0,0,,
    reads '[["a",0,8,12],["a",1,32,41],["b",0,0,24],["b",1,24,48]]' "$FLEET"
    reads '[[9,10,33,34]]' "$WINDOWS"
}

@test "windows and releases may carry dates" {
    stops id,x,y,window_start,window_end,window2,release 'A,1,1,2027-01-04 09:00,11:00,,08:00' 'B,1,1,,2027-01-05 12:00,,' \
        'C,1,1,2027-01-05,2027-01-06,,' 'D,1,1,,,"Jan 4, 2027, 8-10; 14-15; 2027-01-06 1-5pm",2027-01-04T09:00' \
        'E,1,1,,,2027-01-05 08:00 - 2027-01-06 12:00,2027-01-01 09:00' 'F,1,1,,,2027-01-05,07:00'
    reads '[[9,11],[0,36],[24,72],[8,10,14,15,61,65],[32,60],[24,48]]' "$WINDOWS"
    reads '[[8,0,0,9,0,31],[0,1,2]]' '[(.stops.release | map(. / 3600)), .types.day]'
    stops id,x,y,date,window 'A,1,1,2027-01-04,2027-01-05 9-10' 'B,1,1,2027-01-04,2027-01-03 9-10'
    says "line 2: window: \"2027-01-05 9-10\" is not on the row's date" 'line 3: window'
}

@test "one day's vehicle does not wait for the next day's stops" {
    stops id,x,y,date A,10,0,2027-01-04 B,10,0,2027-01-05
    local row
    for row in 'van,0,0,100,0,' van,0,0,100,0,1; do
        fleet id,x,y,fixed_cost,wait_cost_per_hour,overtime_cost_per_hour "$row"
        solve
        [ "$(cut -d, -f1,2,5 plan.csv | xargs)" = 'vehicle,date,id van,2027-01-04,A van,2027-01-05,B' ]
    done
    fleet id,x,y,shift van,0,0,08:00-40:00 && fails 'the shift of "van" on 2027-01-04 runs into its next one'
}

@test "a night belongs to the evening on which it begins" {
    fleet id,x,y,speed,shift van,0,0,60,22:00-06:00
    stops id,x,y,date,window A,10,0,2027-01-04,02:00-03:00 B,10,0,2027-01-05, 'C,10,0,,2027-01-05 04:00-05:00'
    reads '[[26,27],[30,54],[28,29]]' "$WINDOWS"
    reads '[["van",0,22,30],["van",1,46,54]]' "$FLEET"
    solve
    grep '^van,2027-01-04,1,1,A,2027-01-05 03:00:00,' plan.csv
    grep '^van,2027-01-05,1,1,B,22:10:00,' plan.csv
}

@test "a site opens on each day, and a pair is on one" {
    lines_to sites.csv id,x,y,window tip,1,1,7-15
    fleet id,x,y,reload_at,trips van,0,0,tip,2
    stops id,pickup_x,pickup_y,pickup_window,x,y,window 'A,1,1,2027-01-05 8-9,2,2,10-11' 'B,1,1,,2,2,2027-01-04 10-11'
    reads '[[32,33],[34,35],[],[10,11]]' "$WINDOWS" --sites sites.csv
    reads '[[7,15],[31,39]]' ".sites.windows as [\$i, \$n] | $HOURS | .[\$i:\$i + \$n]" --sites sites.csv
}

@test "a date is read however it is typed" {
    local date
    for date in 2027-01-04 2027/1/4 20270104 4.1.2027 04.01.27 '4 Jan 2027' 04-JAN-27 'January 4th, 2027' 'Mon 04/01/2027' \
        'Monday, 1/4/2027' '2027-01-04 00:00:00' 2027-01-04T00:00; do
        stops 'id,x,y,Delivery date' "A,1,1,\"$date\""
        reads '[20822,[]]' '[.first_day, .windows.open]'
    done
    for date in 2027-02-30 'Tue 2027-01-04' 13/13/2027; do
        stops id,x,y,date "A,1,1,$date" && fails 'has a date that the calendar lacks'
    done
    for date in Monday '4 Jan' 46391 '2027-01-04 or later'; do
        stops id,x,y,date "A,1,1,$date" && fails "line 2: date: \"$date\" is not a date such as 2027-01-04"
    done
    stops id,x,y,date 'A,1,1,2027-01-04 10:30' && fails "has a time of day; if that is a rule, give --column 'date=appointment'"
    reads '[[10.5,10.5]]' "$HOURS" --column date=appointment
    stops id,x,y,date A,1,1,2027-01-04 B,1,1,2072-01-04 && fails 'from 2027-01-04 to 2072-01-04, which is more than the limit'
    stops id,x,y,Day A,1,1,Mon B,1,1,Tue && fails '"Day" asks for days other than by a date'
    stops id,x,y,Day,Date A,1,1,Mon,2027-01-04 B,1,1,Tue,2027-01-05 && reads '["Day"]' .columns
}

@test "the other dates settle whether the day or the month comes first" {
    stops id,x,y,date A,1,1,04/01/2027 B,1,1,13/01/2027 && reads 20822 .first_day
    stops id,x,y,date A,1,1,01/04/2027 B,1,1,01/13/2027 && reads 20822 .first_day
    stops id,x,y,date A,1,1,04/01/2027 B,1,1,05/01/2027 && reads 20822 .first_day && says 'with the day first'
    stops id,x,y,window 'A,1,1,1/4/27 8-9' 'B,1,1,1/5/27 8-9' && reads 20822 .first_day && says 'with the month first'
    stops id,x,y,date A,1,1,01/02/2027 B,1,1,03/04/2027
    fails 'line 2: date: "01/02/2027" could have the day or the month first'
    stops id,x,y,date A,1,1,01/02/2027 B,1,1,01/02/2027 && reads '[0,["date"]]' '[.first_day, .columns]'
    fleet id,x,y,date van,0,0,2027-02-01 && reads 20850 .first_day
}

@test "a workbook's dates are read" {
    {
        printf '<row>%s</row>' "$(printf '<c t="inlineStr"><is><t>%s</t></is></c>' x y date)"
        printf '<row><c><v>1</v></c><c><v>1</v></c><c s="4"><v>%s</v></c></row>' 46391 46392
    } | "$BATS_TEST_DIRNAME/workbook" stops.xlsx
    gives '[[0,24],[24,48]]' "$WINDOWS" stops.xlsx --fleet fleet.csv
}

@test "plan.csv gives a stop that is left out its date, and stderr names a day without vehicles" {
    stops id,x,y,date,window A,1,1,2027-01-04, B,1,1,2027-01-05,9-10 C,1,1,,20-21
    fleet id,x,y,date,shift van,0,0,2027-01-04,8-17
    says 'some stops are for Tue 2027-01-05, when no vehicle works'
    solve
    grep '^van,2027-01-04,1,1,A,.*,,,1$' plan.csv
    grep '^,2027-01-05,,,B,.*,09:00:00,10:00:00,1$' plan.csv
    grep '^,,,,C,.*,20:00:00,21:00:00,1$' plan.csv
}

@test "one date changes neither the plan nor the place of a column" {
    stops id,x,y,date A,3,4,2027-01-04
    solve
    diff - plan.csv <<'END'
vehicle,trip,order,id,arrival,wait,departure,lateness,km,trip_start,x,y,reason,date,format_version
van,1,1,A,00:07:30,0,00:07:30,0,5,00:00:00,3,4,,2027-01-04,1
END
}

@test "an id on two dates is no order of two lines, and --vehicles counts drivers" {
    stops id,x,y,date A,1,1,2027-01-04 A,1,1,2027-01-05 && fails 'is repeated, with another date'
    stops Customer,x,y,date A,1,1,2027-01-04 A,1,1,2027-01-05
    reads '[["1","2"],6]' '[.stops.id, (.vehicles.id | length)]' --vehicles 3
}

@test "a price for lateness moves no stop off its date, but one past its deadline" {
    fleet id,x,y,shift,fixed_cost van,0,0,7-18,100
    stops id,x,y,date,window,late_cost_per_hour A,20,0,2027-01-04,16-17,1 B,20,1,2027-01-05,8-9,1 C,20,1,2027-01-04,,1
    solve && [ "$(grep -c '^van,2027-01-04,.*,[AC],' plan.csv)" = 2 ]
    lines_to start.csv vehicle,date,id van,2027-01-05,A van,2027-01-05,B van,2027-01-05,C
    vrp-run solve "${SHEETS[@]}" --rounds 3 --start start.csv --output plan.csv
    [ "$(grep -c '^van,2027-01-04,.*,[AC],' plan.csv)" = 2 ]
    fleet id,x,y,date van,0,0,2027-01-05
    solve && contains "$(<plan.csv)" 'no vehicle that may serve it works on its date'
    stops id,x,y,window_end,late_cost_per_hour 'A,20,0,2027-01-04 17:00,1'
    solve && contains "$(<plan.csv)" van,2027-01-05,1,1,A
}
