sources += files('account.c', 'brief.c', 'page.c')
