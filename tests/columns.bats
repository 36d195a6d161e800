#!/usr/bin/env bats
# The columns for pairs, groups, breaks and sites.

load helpers
load import
load sheets

@test "deliveries_first is yes or no" {
    fleet 'id,x,y,Deliveries first' a,0,0,Yes b,0,0,no c,0,0,
    reads '[1,0,0]' '.types.deliveries_first'
    fleet id,x,y,deliveries_first a,0,0,perhaps
    fails 'fleet.csv: line 2: deliveries_first: "perhaps" is not yes or no'
}
