sources += files(
  'access.c',
  'assets.c',
  'clients.c',
  'dispatch.c',
  'metrics.c',
  'peer.c',
  'redact.c',
  'request.c',
  'server.c',
  'site.c',
  'submit.c',
)
