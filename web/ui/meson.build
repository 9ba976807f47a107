sources += gnome.compile_resources('ui', 'ui.gresource.xml')
