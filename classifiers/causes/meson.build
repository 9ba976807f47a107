sources += files('grouping.c', 'news.c', 'rangeless.c', 'standing.c')
