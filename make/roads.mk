# readosm reads OpenStreetMap extracts. libcurl is not linked: lib/roads/http.c loads it to ask a server.
BUILD_PACKAGES += libreadosm-dev libcurl4-openssl-dev
LDLIBS += -lreadosm -ldl
