sources += files(
  'digest.c',
  'filters.c',
  'mail.c',
  'message.c',
  'notifier.c',
  'notify.c',
  'post.c',
  'queue.c',
  'routing.c',
  'smtp.c',
)
