sources += files(
  'chance.c',
  'draft.c',
  'flaky.c',
  'graph.c',
  'incident.c',
  'join.c',
  'order.c',
  'origin.c',
  'scope.c',
  'spell.c',
  'steady.c',
  'window.c',
)
