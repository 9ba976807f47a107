sources += files(
  'fellows.c',
  'news.c',
  'round.c',
  'settings.c',
  'subject.c',
  'tend.c',
  'tracker.c',
  'wire.c',
)
