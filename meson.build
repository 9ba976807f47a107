project(
  'faultline',
  'c',
  version: '0.2.0',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu11', 'buildtype=debugoptimized', 'warning_level=2'],
)

cc = meson.get_compiler('c')
gnome = import('gnome')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DPCRE2_CODE_UNIT_WIDTH=8',
  '-DFL_VERSION="@0@"'.format(meson.project_version()),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72',
  cc.get_supported_arguments(
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wformat-security',
    '-Wvla',
  ),
  language: 'c',
)

deps = [cc.find_library('m'), cc.find_library('csv', has_headers: 'csv.h'), dependency('threads')]
foreach name : [
  'glib-2.0',
  'gio-2.0',
  'gio-unix-2.0',
  'libcurl',
  'jansson',
  'sqlite3',
  'libmicrohttpd',
  'expat',
  'zlib',
  'libdeflate',
  'libzstd',
  'libpcre2-8',
  'yaml-0.1',
  'libarchive',
  'icu-uc',
]
  deps += dependency(name, include_type: 'system')
endforeach

vectorscan = dependency('libhs', required: get_option('vectorscan'), include_type: 'system')
if vectorscan.found()
  deps += vectorscan
  add_project_arguments('-DFL_HAVE_VECTORSCAN', language: 'c')
endif

# Each folder adds its files. Everything but main() is one library, which the tests link too.
sources = []
subdir('schema')
subdir('collectors')
subdir('classifiers')
subdir('web')
subdir('daemon')

core = static_library('faultline', sources, dependencies: deps)
core_dep = declare_dependency(link_whole: core, dependencies: deps, include_directories: '.')
faultline = executable('faultline', 'daemon/main.c', dependencies: core_dep, install: true)

subdir('deploy')
if get_option('tests')
  subdir('tests')
endif
