# YAJL parses JSON input, and utf8proc normalises text.
LDLIBS += -lyajl -lutf8proc
