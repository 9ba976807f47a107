sources += files(
  'activity.c',
  'bisection.c',
  'commits.c',
  'git.c',
  'head.c',
  'mirror.c',
  'patches.c',
  'repo.c',
)
