sources += files(
  'grouping.c',
  'news.c',
  'rangeless.c',
  'shortlist.c',
  'standing.c',
  'triage.c',
  'urgency.c',
)
