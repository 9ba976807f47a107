sources += files(
  'edges.c',
  'limits.c',
  'numbers.c',
  'pool.c',
  'rises.c',
  'split.c',
  'step.c',
  'times.c',
  'timesheet.c',
  'timing.c',
  'together.c',
  'words.c',
)
