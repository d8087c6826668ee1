sample.interval: &a 0,5s
target: {match: [*a, "x"]}
