unit_tests += [{'name': 'notify-message', 'sources': files('test-message.c')}]
