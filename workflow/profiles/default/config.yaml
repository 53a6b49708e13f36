# Applied to every run.
rerun-incomplete: true  # a killed run needs no clean-up
show-failed-logs: true
scheduler: greedy  # keeps to the priorities, and starts no solver for each job
benchmark-extended: true  # input sizes, for budgets.tsv
