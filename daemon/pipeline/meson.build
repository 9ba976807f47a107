sources += files(
  'builds.c',
  'causes.c',
  'events.c',
  'grouping.c',
  'history.c',
  'pipeline.c',
  'project.c',
  'ranges.c',
  'repos.c',
  'revisions.c',
  'rulebook.c',
  'timelines.c',
)
