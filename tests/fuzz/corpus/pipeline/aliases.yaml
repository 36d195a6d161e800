version: 1
parameters: {a: {repeat: true, default: x$cores}, b: {type: flag, default: true}, c: "${a}$$"}
start: [&s [cat, -$a, $c], *s]
loop: [{run: [cat], when: [$b, $cores <= 9, problem.size == $cores]}]
keep: [pair]
output: $c
