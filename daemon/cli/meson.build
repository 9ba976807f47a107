sources += files(
  'backend.c',
  'comment.c',
  'findings.c',
  'gated.c',
  'judgement.c',
  'lookup.c',
  'output.c',
  'screen.c',
  'suspects.c',
)
