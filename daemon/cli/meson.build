sources += files(
  'backend.c',
  'comment.c',
  'gated.c',
  'judgement.c',
  'lookup.c',
  'output.c',
  'suspects.c',
)
