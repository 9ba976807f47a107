sources += files(
  'branch.c',
  'builds.c',
  'call.c',
  'causes.c',
  'failures.c',
  'gaps.c',
  'grid.c',
  'projects.c',
  'ranges.c',
  'standings.c',
  'tokens.c',
  'verdicts.c',
)
