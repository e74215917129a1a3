base_deps = [dependency('glib-2.0', version: '>= 2.74'), dependency('libcrypto', version: '>= 3.0')]

base_sources = files(
  'clock.c',
  'digest.c',
  'fail.c',
  'parallel.c',
  'progress.c',
  'relpath.c',
  'spelling.c',
  'units.c',
  'when.c',
  'wire.c',
)

base_lib = static_library('base', base_sources,
  include_directories: src_include,
  dependencies: base_deps,
)
base_dep = declare_dependency(
  link_with: base_lib, include_directories: src_include, dependencies: base_deps)
