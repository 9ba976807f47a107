sources += files(
  'records/error.c',
  'records/finding.c',
  'records/history.c',
  'records/part.c',
  'records/result.c',
  'records/timeline.c',
  'builds.c',
  'commits.c',
  'findings.c',
  'logs.c',
  'parts.c',
  'projects.c',
  'query.c',
  'sources.c',
  'store.c',
  'tasks.c',
)
sources += gnome.compile_resources('migrations', 'migrations.gresource.xml')
subdir('notify')
subdir('read')
