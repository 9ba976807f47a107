sources += files(
  'records/error.c',
  'records/finding.c',
  'records/history.c',
  'records/part.c',
  'records/result.c',
  'records/timeline.c',
  'logs.c',
  'query.c',
  'store.c',
  'tasks.c',
)
sources += gnome.compile_resources('migrations', 'migrations.gresource.xml')
subdir('notify')
subdir('read')
