crosstown(7) "Crosstown"

# NAME

crosstown - a vehicle-routing solver made of small tools

# SYNOPSIS

vrp-run solve stops.csv --fleet fleet.csv --output plan.html

# DESCRIPTION

Crosstown plans which vehicle serves which stop, and when. *vrp-run*(1) is the
one command that most people need. It starts the other tools as a pipeline,
which a YAML file describes, and keeps the best plan that they find.

The tools pass msgpack records on stdin and stdout, so one round of the search
is also an ordinary pipe:

```
vrp-import day.vrp | vrp-construct | nbh-gen |
    subsolve-cross | vc-eval | vrp-export
```

# EXIT STATUS

*0*
	Success. A stop that cannot be served is no error: the plan lists it with
	its reason.

*1*
	A fault of a tool or a stage, or a failed item of a batch.

*2*
	Bad input or usage.

*3*
	From *vc-eval*(1), a plan that fails its check. From *vrp-vroom*(1), a routing
	server that fails.

# ENVIRONMENT

*CROSSTOWN_WORKERS*
	The default for *--workers*. *vrp-batch*(1) sets it to each item's cores.

*TMPDIR*
	Where *vrp-run*(1) keeps the problem while it runs; by default _/tmp_.

*XDG_CACHE_HOME*
	Where *vrp-roads*(1) keeps the maps that it has read; by default _~/.cache_.

# FILES

These lie under the prefix of the installation, such as _/usr_.

_share/crosstown/pipelines_, _share/crosstown/models_
	The shipped pipelines and networks.

_share/doc/crosstown_
	The manual, which starts at _README.md_, and a sample day in _testdata/demo_.

# SEE ALSO

@TOOLS@
