version: 1
about: Every key of a pipeline, version 1.
extends: solve
parameters:
  heat: {type: number, min: 0, max: 10, default: 0.5, value: FACTOR, help: scales the temperature}
  rule: {choices: [anneal, improve], default: anneal, required: true}
  seed: 7
preflight:
  - [vrp-export, --preflight, "--output=${output}"]
start:
  - [vrp-import, --start=$start, --, $input]
  - [vrp-construct, --seed=$seed]
loop:
  - [nbh-gen, --heat=$heat, --workers=$cores]
  - run: [cat]
    when: [problem.size > 500, not $quiet]
  - [subsolve-cross]
  - {run: [vc-eval, --improving], when: $rule == improve}
guard: [[vc-eval]]
keep: []
finish:
  - [vrp-export, --output=$output]
output: ""
