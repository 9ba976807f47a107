sources += files(
  'branch.c',
  'builds.c',
  'call.c',
  'causes.c',
  'failures.c',
  'grid.c',
  'incidents.c',
  'projects.c',
  'ranges.c',
  'reporters.c',
  'summaries.c',
  'verdicts.c',
)
