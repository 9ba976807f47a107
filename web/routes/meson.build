sources += files(
  'builds.c',
  'cause.c',
  'difference.c',
  'explain.c',
  'grid.c',
  'lines.c',
  'logs.c',
  'report.c',
  'results.c',
  'rules.c',
  'search.c',
  'standings.c',
)
