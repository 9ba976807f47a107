sources += files(
  'access.c',
  'api.c',
  'assets.c',
  'cause.c',
  'clients.c',
  'difference.c',
  'dispatch.c',
  'document.c',
  'explain.c',
  'lines.c',
  'logs.c',
  'metrics.c',
  'peer.c',
  'redact.c',
  'report.c',
  'request.c',
  'route.c',
  'rules.c',
  'search.c',
  'server.c',
  'site.c',
  'submit.c',
)
sources += gnome.compile_resources('openapi', 'openapi.gresource.xml')
subdir('text')
subdir('ui')
