# Every key of the command line. `python bench.py --help` says which command takes which.
defaults:
  - _self_
  - method: null
  - dataset: null
  - protocol: null
  - budget: standard
  - cluster: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

method:
  variant: null
dataset:
  path: null
  labels: null
  classes: null
  records: null
  mirror: null
  annotator: atr
  lead: null
train_on: []
seed: 0
develop: false
floors: true

output: runs
device: auto
jobs: null
threads: null
tracking: true
cache_gb: 4
time_limit: null

trials: null
timeout: null
tune:
  parallel: 4
  folds: 3
worker: 0

paper: null
split: null
predictions: null
template: null
name: null
dir: null
model: null
record: null
fs: null
units: null
lead: null
result: null
rerun: null
only: null
a: null
b: null
dry_run: false
skip_published: false
clear: false

hydra:
  run:
    dir: .
  sweep:
    dir: ${output}/sweeps/${now:%Y%m%d-%H%M%S-%f}
  output_subdir: null
  job:
    name: ecgrepro
    chdir: false
