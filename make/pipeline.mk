# libmd hashes a run's inputs.
LDLIBS += -lmd
