sources += files(
  'bisections.c',
  'inquiry.c',
  'investigation.c',
  'orders.c',
  'question.c',
  'queue.c',
  'reproducer.c',
  'timings.c',
)
