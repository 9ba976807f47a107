sources += files(
  'records/error.c',
  'records/finding.c',
  'records/history.c',
  'records/links.c',
  'records/part.c',
  'records/result.c',
  'records/timeline.c',
  'records/track.c',
  'builds.c',
  'causes.c',
  'commits.c',
  'findings.c',
  'logs.c',
  'parts.c',
  'projects.c',
  'query.c',
  'retention.c',
  'signatures.c',
  'sources.c',
  'store.c',
  'tasks.c',
  'tracks.c',
  'tribits.c',
)
sources += gnome.compile_resources('migrations', 'migrations.gresource.xml')
subdir('notify')
subdir('read')
