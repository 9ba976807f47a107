sources += files('account.c', 'brief.c', 'investigation.c', 'page.c', 'scorecard.c', 'verdict.c')
