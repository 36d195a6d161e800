#!/usr/bin/env bats
# What the headers of a sheet are taken for, and that no rule is lost in a column that is not read.
load helpers
load import
load sheets

@test "a header is known by its telling word, and stderr says what it was read as" {
    stops 'Order No,CLIENT_LATITUDE,longitudes,Slot,Total weight (kgs),Crates,CUSTOMER_DELIVERY_SERVICE_TIME_MIN' \
        7,52.2,5.2,8-12,40,3,5
    fleet 'Van,Depot latitude,Depot longitude,Working hours,Weight capacity (kg),Max crates,Cost per mile' \
        V1,52.1,5.1,07:00-16:00,900,8,1.609344
    reads '[["7"],[52.1,52.2],[5.1,5.2],[300],["crates","kg"],[3,40],[8,900],[57600],0.001,[]]' '[.stops.id, .places.y,
        .places.x, .stops.service, .loads, .deliveries, .types.capacity[:2], .types.shift_end, .types.rates[1], .columns]'
    says '"CLIENT_LATITUDE" as lat' '"Slot" as window' '"Crates" as demand_crates' '"Working hours" as shift'
}

@test "the words of a time, a limit or a price may come in any order" {
    local headers
    for headers in start_window,end_window service_window_start,service_window_end time_slot_begin,time_slot_end \
        'Delivery after,Delivery before' Ready,promised_by; do
        stops "id,x,y,$headers" A,1,1,08:00,12:00 && reads '[[8,12]]' "$HOURS"
    done
    stops 'id,x,y,start_window_min,end_window_min,Minutes on site' A,1,1,480,720,5
    reads '[[[8,12]],[300]]' "[($HOURS), .stops.service]"
    fleet id,x,y,earliest_departure,return_by,max_hours_per_day,daily_km_limit,max_customers,per_km_cost \
        van,0,0,07:00,18:00,8,90,12,2
    reads '[25200,64800,28800,90000,12,0.002]' \
        '.types | [.shift_start[0], .shift_end[0], .max_duration[0], .max_distance[0], .max_stops[0], .rates[1]]'
    fleet id,x,y,max_route_distance van,0,0,90 && fails 'needs its unit'
}

@test "words that are in a rule's name do not make one of a log" {
    stops id,x,y,minutes_late,after_hours,visit_time,created_by A,1,1,5,1,10:30,anna && reads 4 '.columns | length'
    stops id,x,y,Slot,service_start A,1,1,8-12,09:41 && reads '[[8,12]]' "$HOURS"
    stops id,x,y,ordered,picked A,1,1,11:30,11:45 && reads 2 '.columns | length'
}

@test "a window in two columns that we do not know is refused" {
    stops id,x,y,von,bis A,1,1,08:00,12:30 B,1,1,, && fails "--column 'von=window_start' --column 'bis=window_end'"
    stops id,x,y,tw_min,tw_max A,1,1,08:00,12:00 && fails '"tw_max" holds'
    stops id,x,y,ready_time A,1,1,480 && fails "--column 'ready_time=window_start (min)'"
    reads '[28800]' .windows.open --column 'ready_time=window_start (min)'
}

@test "a vehicle in maintenance stays at home, and an express order ranks high" {
    fleet id,x,y,Status a,0,0,Active 'b,0,0,Under maintenance' c,0,0, d,0,0,Inactive
    stops id,x,y,priority A,1,1,Express B,1,1,standard
    reads '[["a","c"],[10,1]]' '[.vehicles.id, .stops.priority]'
    stops id,x,y,priority A,1,1,P1 && fails 'or low, normal, high or urgent'
}

@test "a column without a header, as pandas writes its index, is no load" {
    stops ,id,x,y,weight_kg 0,A,1,1,30 1,B,1,1,40 && fleet id,x,y,capacity van,0,0,50
    reads '[30,40]' .deliveries
}

@test "a sender's position is a pickup, unless it is the only one or all share it" {
    local headers
    fleet id,lat,lon van,52,5
    for headers in sender_lat,sender_lng,receiver_lat,receiver_lng lat_pickup,lon_pickup,lat_delivery,lon_delivery \
        Restaurant_latitude,Restaurant_longitude,Delivery_location_latitude,Delivery_location_longitude; do
        stops "id,$headers" A,52.1,5,52.2,5 B,52.3,5,52.4,5 && reads '[52,52.1,52.2,52.3,52.4]' .places.y
    done
    stops id,restaurant_lat,restaurant_lon A,52.1,5 B,52.3,5 && reads '[52,52.1,52.3]' .places.y
    stops id,sender_lat,sender_lon,lat,lon A,52,5,52.2,5 B,52,5,52.4,5 && reads '[52,52.2,52.4]' .places.y
}

@test "a column that makes rows pickups, or ties them to depots, is refused" {
    stops id,x,y,type A,1,1,Pickup B,2,2,Delivery && fails '"type" makes some rows pickups'
    stops id,x,y,type A,1,1,Delivery B,2,2,Delivery && reads '["type"]' .columns
    stops id,x,y,depot_id A,1,1,north B,2,2,south && reads '["depot_id"]' .columns
    fleet id,x,y,depot_id a,0,0,north b,9,9,south && fails "--column 'depot_id=skills'"
    reads '[]' .columns --column depot_id=skills
}

@test "the cells settle what a header leaves open" {
    fleet 'id,x,y,Working hours,Start,End,Available' a,0,0,8,07:00,18:00,yes b,0,0,8,07:00,18:00,no
    reads '[["a"],28800,25200,64800]' '[.vehicles.id, (.types | .max_duration[0], .shift_start[0], .shift_end[0])]'
    stops id,x,y,Appointment A,1,1,10:30 B,1,1,1-3pm && reads '[[10.5,10.5],[13,15]]' "$HOURS"
    stops id,x,y,From,To A,1,1,08:00,12:00 && reads '[[8,12]]' "$HOURS"
    stops 'id,x,y,From,To,Customer service,load_type' A,1,1,Leeds,York,good,dry && reads 4 '.columns | length'
    stops 'id,x,y,DUE DATE' A,1,1,967 && fails 'a number counts from midnight if'
    stops 'id,x,y,DUE DATE' A,1,1,04.01.2027 && reads '["DUE DATE"]' .columns
    stops id,x,y,Slot A,1,1,morning && fails "--column 'Slot=ignore'"
}

@test "a header that may mean something else is carried along" {
    stops 'id,x,y,Order date,Created at,Delivery duration,Service type,Ages,date,status' \
        'A,1,1,2027-01-02,2027-01-02 16:04,35,express,3-5,2027-01-04,done' \
        'B,1,1,2027-01-03,2027-01-03 08:15,20,plain,8-12,2027-01-04,'
    reads '[6,null,[]]' '[(.columns | length), .stops.service, .windows.open]'
    vrp-run solve "${SHEETS[@]}" --rounds 1 --output plan.csv 2>messages
    [ "$(grep -c '"Created at"' messages)" = 1 ]
    fleet id,lat,lon,max_speed van,52,5,90
    stops id,depot_lat,depot_lon,Store_Latitude,Store_Longitude,Drop_Latitude,Drop_Longitude A,52,5,52.1,5.1,52.2,5.2
    reads '[[52,52.2],["fleet.csv: ignored in planning: \"max_speed\""]]' '[.places.y, .warnings]'
    stops id,shop_lat,home_lat,lon A,52,52,5 && fails 'mean the same'
}

@test "a load without a unit takes that of the only one it could go with" {
    stops id,x,y,weight,volume A,1,1,5,2 && fleet id,x,y,capacity_m3,capacity_kg van,0,0,3,7
    reads '[["kg","m3"],[5,2],[7,3]]' '[.loads, .deliveries, .types.capacity[:2]]'
    stops id,x,y,quantity,weight_kg A,1,1,12,5 && fleet id,x,y,capacity van,0,0,20 && fails '"weight_kg" needs'
    fleet id,x,y,payload van,0,0,20 && reads '[["kg"],[5],["quantity"]]' '[.loads, .deliveries, .columns]'
    fleet id,x,y,capacity_lb van,0,0,20 && fails '"capacity_lb" needs'
    stops 'id,x,y,Load (pallets)' A,1,1,2 && fleet 'id,x,y,Pallet capacity' van,0,0,20 && reads '[2]' .deliveries
}

@test "a header of ours with a unit that we cannot read is refused" {
    local header
    for header in 'Service (days)' service_time_ms 'window_start (epoch)' 'Priority (1=top)' 'Delivery service time [ticks]'; do
        stops "id,x,y,$header" A,1,1,5 && fails "\"$header\" needs its unit"
    done
    stops id,x,y A,1,1 && fleet id,x,y,speed_knots van,0,0,5 && fails '"speed_knots" needs its unit'
}

@test "an unknown column of clock ranges is refused, unless windows were read" {
    stops id,x,y,Wunschtermin A,1,1,16:00-20:00 B,1,1, && fails "--column 'Wunschtermin=window'"
    reads '[[16,20]]' "$HOURS" --column Wunschtermin=window
    stops id,x,y,Tijdvak A,1,1,8-12 B,1,1,14-18 && fails 'holds ranges'
    stops id,x,y,window,Last A,1,1,8-12,16:00-20:00 && reads '["Last"]' .columns
    fleet id,x,y,Dienst van,0,0,07:00-15:00 && fails "--column 'Dienst=shift'"
}

@test "a column that names a rule that we lack is refused" {
    local header
    for header in predecessor 'Allowed vehicles' Weekday 'Delivery day'; do
        stops "id,x,y,$header" A,1,1,5 B,1,1,6 && fails "\"$header\" asks for"
        reads "[\"$header\"]" .columns --column "$header=ignore"
    done
    stops id,x,y A,1,1
    for header in break_every max_driving_per_week end_x cost_per_stop; do
        fleet "id,x,y,$header" van,0,0,5 && fails "fleet.csv: line 1: \"$header\" asks for"
    done
    fleet id,x,y,end_x,end_y,break van,1,2,1,2, && reads '[0]' .types.end
}
