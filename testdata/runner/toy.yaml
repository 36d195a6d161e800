version: 1
about: The runner alone, with stages that know no routing.
parameters:
  first: {repeat: true, help: an option of toy start}
  step: {repeat: true, help: an option of toy step}
start:
  - [toy, start, $first]
loop:
  - [toy, step, $step]
guard: []
finish:
  - [vrp-dump]
