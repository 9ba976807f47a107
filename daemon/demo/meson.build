sources += files('builds.c', 'history.c', 'issue.c', 'proof.c', 'sample.c', 'story.c')
sources += gnome.compile_resources('demo-story', 'demo.gresource.xml', c_name: 'fl_demo')
