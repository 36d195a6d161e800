# Nettle hashes a run's inputs, with the processor's SHA instructions where it has them.
LDLIBS += -lnettle
