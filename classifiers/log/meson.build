sources += files(
  '../yaml.c',
  'choose.c',
  'describe.c',
  'trial.c',
  'evidence.c',
  'examples.c',
  'explain.c',
  'lines.c',
  'literals.c',
  'markers.c',
  'mask.c',
  'outline.c',
  'pattern.c',
  'prefilter.c',
  'rule.c',
  'rules.c',
  'scan.c',
  'stack.c',
  'symbol.c',
)
sources += gnome.compile_resources(
  'rule-files',
  '../rules/rules.gresource.xml',
  source_dir: '../rules',
  c_name: 'fl_rule_files',
)
sources += files('../../daemon/rule-files.c')
