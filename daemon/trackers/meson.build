sources += files(
  'comments.c',
  'fellows.c',
  'news.c',
  'round.c',
  'settings.c',
  'subject.c',
  'tend.c',
  'tracker.c',
  'visit.c',
  'wire.c',
)
