sources += files(
  'records/error.c',
  'records/finding.c',
  'records/history.c',
  'records/part.c',
  'records/result.c',
)
subdir('read')
