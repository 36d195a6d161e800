#include "read/vocabulary.h"

enum { STOPS = SHEET_STOPS, FLEET = SHEET_FLEET, PLAN = SHEET_PLAN, SITES = SHEET_SITES };
enum { BOTH = STOPS | FLEET, VISITED = STOPS | SITES, PLACED = BOTH | SITES };

const FieldNames FIELDS[] = {
    {FIELD_ID, STOPS, MEASURE_TEXT, ALONE, 1,
     "id stop_id order_id job_id stop order_number order_no order reference ~order_nr ~order_code ~order_ref ~ref "
     "~job_no ~job_number ~delivery_id ~delivery_no ~shipment_id customer_id ~customer_no ~customer_number ~cust_no "
     "~customer_code name customer ~client"},
    {FIELD_ID, FLEET, MEASURE_TEXT, ALONE, 1,
     "id vehicle_id vehicle name ~vehicle_no ~vehicle_number ~vehicle_code ~van ~truck ~plate ~registration ~driver "
     "~technician ~vehicle_type"},
    {FIELD_ID, SITES, MEASURE_TEXT, ALONE, 1, "id site_id site name site_name ~hub ~tip ~yard ~facility"},
    {FIELD_ID, PLAN, MEASURE_TEXT, ALONE, 1, "id stop stop_id"},
    {FIELD_LAT, VISITED, MEASURE_DEGREES, ALONE, 1, "lat latitude"},
    {FIELD_LON, VISITED, MEASURE_DEGREES, ALONE, 1, "lon longitude lng long"},
    {FIELD_LAT, FLEET, MEASURE_DEGREES, ALONE, 1, "lat latitude depot_lat start_lat ~start_latitude"},
    {FIELD_LON, FLEET, MEASURE_DEGREES, ALONE, 1,
     "lon longitude lng long depot_lon depot_lng start_lon start_lng ~start_longitude"},
    {FIELD_X, PLACED, MEASURE_LENGTH, ALONE, KILOMETRE, "x x_coord ~x_coordinate ~coord_x ~pos_x ~start_x"},
    {FIELD_Y, PLACED, MEASURE_LENGTH, ALONE, KILOMETRE, "y y_coord ~y_coordinate ~coord_y ~pos_y ~start_y"},
    {FIELD_POSITION, PLACED, MEASURE_TEXT, ALONE, 1,
     "position ~lat_lon ~lat_lng ~lat_long ~latitude_longitude ~coordinates ~coords ?coordinate ?gps ?geolocation "
     "?geopoint ?geocode ?geo ?geometry ?geom ?the_geom ?wkt ?point ?location ?start_location ?depot"},
    {FIELD_LON_LAT, PLACED, MEASURE_TEXT, ALONE, 1, "lon_lat lng_lat long_lat longitude_latitude"},
    {FIELD_SKILLS, BOTH, MEASURE_TEXT, ALONE, 1, "skills required_skills ~skill"},
    {FIELD_DATE, STOPS, MEASURE_TEXT, ALONE, 1,
     "date delivery_date service_date visit_date appointment_date ~job_date ~scheduled_date ~planned_date ~route_date "
     "~collection_date ~pickup_date ~datum ?day ?delivery_day ?service_day ?visit_day ?collection_day"},
    {FIELD_DATE, FLEET, MEASURE_TEXT, ALONE, 1,
     "date shift_date ~work_date ~working_date ~route_date ~delivery_date ~datum ?day ?work_day ?working_day"},
    {FIELD_WEEKDAYS, FLEET, MEASURE_TEXT, ALONE, 1,
     "weekdays ?days ?working_days ?work_days ?available_days ?weekday ?day"},
    /* These come before the load that is named `pickup`, as they start like it. */
    {FIELD_PICKUP_LAT, STOPS, MEASURE_DEGREES, ALONE, 1,
     "pickup_lat pickup_latitude ~collection_lat ~collection_latitude ~origin_lat ~origin_latitude ~from_lat "
     "~from_latitude ~source_lat ~source_latitude ~start_lat ~start_latitude ~pickup_location_lat"},
    {FIELD_PICKUP_LON, STOPS, MEASURE_DEGREES, ALONE, 1,
     "pickup_lon pickup_longitude pickup_lng pickup_long ~collection_lon ~collection_lng ~collection_long "
     "~collection_longitude ~origin_lon ~origin_lng ~origin_long ~origin_longitude ~from_lon ~from_lng ~from_long "
     "~from_longitude ~source_lon ~source_lng ~source_long ~source_longitude ~start_lon ~start_lng ~start_long "
     "~start_longitude ~pickup_location_lon ~pickup_location_lng"},
    {FIELD_PICKUP_X, STOPS, MEASURE_LENGTH, ALONE, KILOMETRE, "pickup_x ~collection_x ~origin_x ~from_x"},
    {FIELD_PICKUP_Y, STOPS, MEASURE_LENGTH, ALONE, KILOMETRE, "pickup_y ~collection_y ~origin_y ~from_y"},
    {FIELD_PICKUP_POSITION, STOPS, MEASURE_TEXT, ALONE, 1,
     "pickup_position ~pickup_lat_lon ~pickup_lat_lng ~pickup_coordinates ~pickup_coords ?pickup_location ?pickup_gps "
     "?pickup_point ?origin"},
    {FIELD_PICKUP_LON_LAT, STOPS, MEASURE_TEXT, ALONE, 1, "pickup_lon_lat pickup_lng_lat"},
    {FIELD_PICKUP_SERVICE, STOPS, MEASURE_TIME, ALONE, MINUTE,
     "pickup_service pickup_service_time pickup_duration ~collection_service ?collection_duration ?loading_time"},
    {FIELD_PICKUP_WINDOW, STOPS, MEASURE_CLOCK, NUMBERED, 1,
     "pickup_window pickup_time_window ~pickup_slot ~pickup_tw ~collection_window ~collection_slot ~pickup_time"},
    {FIELD_PICKUP_WINDOW_START, STOPS, MEASURE_CLOCK, NUMBERED, 1,
     "pickup_window_start pickup_time_window_start pickup_tw_start ~pickup_window_from ~pickup_window_open "
     "~pickup_time_from ~pickup_earliest ~earliest_pickup ?pickup_from ?pickup_start ?pickup_after ?pickup_ready "
     "?collect_from ?collect_after ?collection_from"},
    {FIELD_PICKUP_WINDOW_END, STOPS, MEASURE_CLOCK, NUMBERED, 1,
     "pickup_window_end pickup_time_window_end pickup_tw_end ~pickup_window_to ~pickup_window_close ~pickup_time_to "
     "~pickup_latest ~latest_pickup ~pickup_deadline ?pickup_to ?pickup_end ?pickup_until ?pickup_before ?pickup_by "
     "?collect_by ?collect_before ?collection_to"},
    {FIELD_PICKUP_SETUP, STOPS, MEASURE_TIME, ALONE, MINUTE, "pickup_setup pickup_setup_time"},
    {FIELD_MAX_RIDE, STOPS, MEASURE_TIME, ALONE, MINUTE,
     "max_ride max_ride_time ~max_ride_duration ~ride_limit ~max_time_on_board ~max_time_in_vehicle ~+max_transit_time"},
    {FIELD_SETUP, STOPS, MEASURE_TIME, ALONE, MINUTE, "setup setup_time ~setup_duration ?parking_time"},
    {FIELD_ONE_OF, STOPS, MEASURE_TEXT, ALONE, 1, "one_of ~one_of_group ~alternative_group ~option_group"},
    {FIELD_DEMAND, STOPS, MEASURE_PLAIN, LOAD, 1, "demand weight load quantity qty volume"},
    {FIELD_PICKUP, STOPS, MEASURE_PLAIN, LOAD, 1, "pickup"},
    {FIELD_SERVICE, VISITED, MEASURE_TIME, ALONE, MINUTE,
     "service service_time service_duration stop_time duration ?stop_duration ?job_duration ?visit_duration "
     "?task_duration ?unloading_time ?unload_time ?dwell_time ?dwell ?handling_time ?time_on_site ?time_at_stop "
     "?tipping_time ?tip_time ?turnaround ?turnaround_time"},
    {FIELD_WINDOW, VISITED, MEASURE_CLOCK, NUMBERED, 1,
     "window time_window delivery_window time_slot ~slot ~appointment ~appointment_time ~appointment_window "
     "~service_window ~tw ?opening_hours ?opening_times ?working_hours ?business_hours ?delivery_hours "
     "?delivery_time"},
    {FIELD_WINDOW_START, VISITED, MEASURE_CLOCK, NUMBERED, 1,
     "window_start time_window_start tw_start window_from window_open time_from from_time earliest ready_time "
     "start_time ~time_window_from ~time_window_open ~tw_from ~tw_open ~tw_early ~window_begin ~slot_start ~slot_from "
     "~appointment_start ~appointment_from ~earliest_arrival ~earliest_delivery ~earliest_start ~not_before "
     "?time_start ?open_time ?opening_time ?opens ?open ?opening ?available_from ?deliver_after ?from ?start"},
    {FIELD_WINDOW_END, VISITED, MEASURE_CLOCK, NUMBERED, 1,
     "window_end time_window_end tw_end window_to window_close time_to to_time latest due_time deadline end_time "
     "~time_window_to ~time_window_close ~tw_to ~tw_close ~tw_late ~slot_end ~slot_to ~appointment_end "
     "~appointment_to ~latest_arrival ~latest_delivery ~latest_start ~not_after ?time_end ?close_time ?closing_time "
     "?closes ?close ?closing ?available_to ?available_until ?deliver_before ?deliver_by ?due_by #due_date ?due ?until ?to ?end"},
    {FIELD_RELEASE, STOPS, MEASURE_CLOCK, ALONE, 1, "release"},
    {FIELD_LATE_COST, STOPS, MEASURE_MONEY, ALONE, 1, "late_cost_per_hour"},
    {FIELD_SKILL_COST, STOPS, MEASURE_MONEY, ALONE, 1, "unmet_skill_cost"},
    {FIELD_UNPLANNED_COST, STOPS, MEASURE_MONEY, ALONE, 1, "unplanned_cost"},
    {FIELD_VEHICLE, STOPS | PLAN, MEASURE_TEXT, ALONE, 1, "vehicle vehicle_id"},
    {FIELD_PRIORITY, STOPS, MEASURE_PLAIN, ALONE, 1, "priority ?priority_level ?urgency"},
    {FIELD_VEHICLES, FLEET, MEASURE_PLAIN, ALONE, 1,
     "count vehicles vehicle_count number_of_vehicles quantity qty ?num_vehicles ?fleet_size ?num_available ?number_available"},
    {FIELD_AVAILABLE, FLEET, MEASURE_TEXT, ALONE, 1,
     "?available ?is_available ?active ?is_active ?in_service ?status ?availability"},
    {FIELD_CAPACITY, FLEET, MEASURE_PLAIN, LOAD, 1,
     "capacity max_load payload max_weight max_volume ?max_payload ?total_weight ?total_volume ?weight_limit ?load_limit ?volume_limit"},
    {FIELD_SPEED, FLEET, MEASURE_SPEED, ALONE, (double)KILOMETRE / HOUR,
     "speed average_speed avg_speed ?velocity"},
    {FIELD_PROFILE, FLEET, MEASURE_TEXT, ALONE, 1, "profile"},
    {FIELD_MAX_HOURS, FLEET, MEASURE_TIME, ALONE, HOUR,
     "max_hours +max_duration +max_time ~max_working_hours ~max_work_hours ~max_shift_hours ?working_hours "
     "?work_hours ?shift_hours ?hours_per_day ~+max_working_time ~+max_work_time ~+max_route_time "
     "~+max_route_duration ~+max_shift ~+shift_length ~+shift_duration"},
    {FIELD_SHIFT, FLEET, MEASURE_CLOCK, ALONE, 1,
     "shift ~working_hours ~work_hours ~working_time ~time_window ?operating_hours ?availability ?hours ?window"},
    {FIELD_SHIFT_START, FLEET, MEASURE_CLOCK, ALONE, 1,
     "shift_start shift_from time_from start_time window_start ~time_window_start ~tw_start ~work_start "
     "~working_hours_start ~earliest_start ?available_from ?time_start ?start_at ?departure ?from ?start"},
    {FIELD_SHIFT_END, FLEET, MEASURE_CLOCK, ALONE, 1,
     "shift_end shift_to time_to end_time window_end ~time_window_end ~tw_end ~work_end ~working_hours_end "
     "~latest_end ?available_to ?available_until ?time_end ?end_at ?finish ?until ?to ?end"},
    {FIELD_END, FLEET, MEASURE_TEXT, ALONE, 1, "end"},
    {FIELD_MAX_OVERTIME, FLEET, MEASURE_TIME, ALONE, MINUTE, "max_overtime"},
    {FIELD_MAX_KM, FLEET, MEASURE_LENGTH, ALONE, KILOMETRE, "max_km +max_distance ~+max_range ?+range"},
    {FIELD_MAX_KM, FLEET, MEASURE_LENGTH, ALONE, MILE, "~max_miles"},
    {FIELD_MAX_STOPS, FLEET, MEASURE_PLAIN, ALONE, 1,
     "max_stops max_tasks max_orders ~max_jobs ~max_deliveries ~max_visits ~max_drops"},
    {FIELD_TRIPS, FLEET, MEASURE_PLAIN, ALONE, 1, "trips max_trips"},
    {FIELD_RELOAD, FLEET, MEASURE_TIME, ALONE, MINUTE, "reload reload_time"},
    {FIELD_RELOAD_AT, FLEET, MEASURE_TEXT, ALONE, 1,
     "reload_at ~reloads_at ~reload_site ~reload_sites ~unload_at ~unloads_at ~unload_site ~tip_at ~disposal_site"},
    {FIELD_UNLOAD_LAST, FLEET, MEASURE_TEXT, ALONE, 1, "unload_last ~unload_at_end ~return_empty ~end_empty"},
    {FIELD_MAX_DRIVING, FLEET, MEASURE_TIME, ALONE, HOUR,
     "max_driving_hours +max_driving +max_driving_time +max_travel_time ~max_drive_hours ~+max_drive_time "
     "~+driving_limit ~driving_hours"},
    {FIELD_BREAK_WINDOW, FLEET, MEASURE_CLOCK, NUMBERED, 1,
     "break_window break_time_window ~break_between ~lunch_window ~lunch_break_window ~lunch_between ~meal_window"},
    {FIELD_BREAK_WINDOW_START, FLEET, MEASURE_CLOCK, NUMBERED, 1,
     "break_window_start ~break_window_from ~break_earliest ~earliest_break ~lunch_window_start ~lunch_earliest"},
    {FIELD_BREAK_WINDOW_END, FLEET, MEASURE_CLOCK, NUMBERED, 1,
     "break_window_end ~break_window_to ~break_latest ~latest_break ~lunch_window_end ~lunch_latest"},
    {FIELD_BREAK_PERIOD, FLEET, MEASURE_CLOCK, NUMBERED, 1,
     "break_period ?break ?lunch ?lunch_break ?meal_break"},
    {FIELD_BREAK_START, FLEET, MEASURE_CLOCK, NUMBERED, 1,
     "break_start break_from ~lunch_start ~lunch_from ~lunch_break_start"},
    {FIELD_BREAK_END, FLEET, MEASURE_CLOCK, NUMBERED, 1,
     "break_end break_to ~break_until ~lunch_end ~lunch_to ~lunch_until ~lunch_break_end"},
    {FIELD_BREAK_AFTER_DRIVING, FLEET, MEASURE_TIME, ALONE, HOUR,
     "break_after_driving ~rest_after_driving ~max_continuous_driving ~max_driving_before_break"},
    {FIELD_BREAK_AFTER_WORK, FLEET, MEASURE_TIME, ALONE, HOUR,
     "break_after_work break_after_working ~rest_after_work ~max_continuous_work ~max_work_before_break"},
    {FIELD_BREAK, FLEET, MEASURE_TIME, NUMBERED, MINUTE,
     "break break_duration break_length ~break_time ~lunch ~lunch_break ~lunch_duration ~lunch_length ~lunch_time "
     "~lunch_break_duration ~meal_break ~rest_break"},
    {FIELD_DELIVERIES_FIRST, FLEET, MEASURE_TEXT, ALONE, 1,
     "deliveries_first ~delivery_first ~deliver_first ~deliveries_before_pickups ~deliveries_before_collections"},
    {FIELD_FIXED_COST, FLEET, MEASURE_MONEY, NAMED, 1, "fixed_cost ~cost_per_day ~daily_cost"},
    {FIELD_KM_COST, FLEET, MEASURE_MONEY, NAMED, 1,
     "cost_per_km cost_km ~variable_cost_per_km ~fuel_cost_per_km"},
    {FIELD_KM_COST, FLEET, MEASURE_MONEY, NAMED, KILOMETRE / MILE, "~cost_per_mile"},
    {FIELD_HOUR_COST, FLEET, MEASURE_MONEY, NAMED, 1, "cost_per_hour cost_hour ~hourly_cost ~hourly_rate"},
    {FIELD_HOUR_COST, FLEET, MEASURE_MONEY, NAMED, (double)HOUR / MINUTE, "~cost_per_minute ~cost_per_min"},
    {FIELD_WAIT_COST, FLEET, MEASURE_MONEY, ALONE, 1, "wait_cost_per_hour waiting_cost_per_hour"},
    {FIELD_OVERTIME_COST, FLEET, MEASURE_MONEY, ALONE, 1, "overtime_cost_per_hour"},
    {FIELD_OVERLOAD_COST, FLEET, MEASURE_MONEY, LOAD, 1, "overload_cost"},
    {FIELD_TRIP, PLAN, MEASURE_PLAIN, ALONE, 1, "trip"},
    {FIELD_ORDER, PLAN, MEASURE_PLAIN, ALONE, 1, "order"},
    {FIELD_TYPE, PLAN, MEASURE_TEXT, ALONE, 1, "type"},
    {FIELD_DATE, PLAN, MEASURE_TEXT, ALONE, 1, "date"},
    {FIELD_ARRIVAL, PLAN, MEASURE_CLOCK, ALONE, 1, "arrival"},
    {FIELD_TRIP_START, PLAN, MEASURE_CLOCK, ALONE, 1, "trip_start"},
    {FIELD_VERSION, PLAN, MEASURE_PLAIN, ALONE, 1, "format_version"},
};
const int FIELD_ROWS = COUNT_OF(FIELDS);

#define OPENING "start starts begin begins from after open opens opening early earliest ready"
#define CLOSING "end ends finish to until till before by close closes closing late latest due deadline cutoff"
#define WINDOW "window windows tw slot timeslot timewindow"
#define ARRIVING "time service arrival arrive deliver receiving available availability appointment must"
#define WORKING "shift work working operating duty day time window tw availability hour hours"
#define TIME_UNITS "h hr hrs hour hours min mins minutes sec secs seconds"
#define SENDING \
    "pickup pick collection origin source from start sender shipper supplier vendor merchant restaurant"
#define LIMIT "max maximum limit"
#define DAILY "in per day daily route tour trip total allowed"

/* Without the word `window`, minutes are no clock time: minutes_late is a delay. */
const Wording WORDINGS[] = {
    {STOPS, "pickup_lat", {SENDING, "lat latitude"}, "up"},
    {STOPS, "pickup_lon", {SENDING, "lon lng long longitude"}, "up"},
    {VISITED, "window_start", {OPENING, WINDOW}, ARRIVING " " TIME_UNITS},
    {VISITED, "window_end", {CLOSING, WINDOW}, ARRIVING " " TIME_UNITS},
    {VISITED, "window_start", {OPENING, OPENING}, ARRIVING},
    {VISITED, "window_end", {CLOSING " promised", CLOSING " promised"}, ARRIVING},
    {VISITED,
     "service",
     {"service servicing unload unloading stop visit job task site install installation dwell handling",
      "time duration length " TIME_UNITS},
     "avg average mean per on at in"},
    {FLEET, "shift_start", {OPENING " departure", OPENING " departure"}, WORKING},
    {FLEET, "shift_end", {CLOSING " return", CLOSING " return"}, WORKING},
    {FLEET, "max_duration", {LIMIT, "time duration " TIME_UNITS}, DAILY " shift work working duty"},
    {FLEET,
     "max_distance",
     {LIMIT " range autonomy", "distance dist mileage km kms mi miles"},
     DAILY " travel driving battery"},
    {FLEET,
     "max_stops",
     {LIMIT, "stops customers clients orders deliveries jobs visits tasks drops"},
     DAILY " number num no of"},
    {FLEET, "cost_per_km", {"cost rate", "km kilometre kilometer"}, "per operating running variable travel"},
    {FLEET, "cost_per_mile", {"cost rate", "mile"}, "per operating running variable travel"},
    {FLEET, "cost_per_hour", {"cost rate wage", "hour hourly"}, "per labour labor"},
};
const int WORDING_ROWS = COUNT_OF(WORDINGS);

const char STOP_WORDS[] =
    "customer cust client consignee recipient receiver delivery drop dropoff off destination dest order job task visit stop "
    "location address site node point geo gps package parcel shipment cargo total gross required requested "
    "preferred estimated expected est optional";
const char FLEET_WORDS[] =
    "vehicle van truck driver technician depot home base warehouse hub origin location geo gps available optional";
