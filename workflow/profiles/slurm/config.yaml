# See docs/cluster.md. Memory and run time come from ../../budgets.tsv, and rise on each retry.
executor: slurm
jobs: 50
cores: 4  # the most that one job, or one group of jobs, may ask for
local-cores: 2
retries: 2
latency-wait: 60

# Short jobs travel together.
groups:
  gene_gold: gold
  tag: tag
  split: split
  combination_tables: summarise
  gene_counts: summarise
  statistics: summarise
  draw: summarise
group-components:
  gold: 10
  tag: 10
  split: 30
