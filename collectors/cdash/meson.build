sources += files(
  'address.c',
  'build.c',
  'cdash.c',
  'graphql.c',
  'listing.c',
  'logs.c',
  'query.c',
  'reply.c',
  'rest.c',
  'server.c',
  'test.c',
)
