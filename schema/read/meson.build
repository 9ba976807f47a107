sources += files(
  'branch.c',
  'builds.c',
  'call.c',
  'causes.c',
  'failures.c',
  'gaps.c',
  'grid.c',
  'incidents.c',
  'projects.c',
  'ranges.c',
  'verdicts.c',
)
