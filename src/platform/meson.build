platform_sources = files(
  'common.c',
  'desktop_entry.c',
  'environment.c',
  'errors.c',
  'fs.c',
  'language.c',
  'lock.c',
  'running.c',
  'secret_store.c',
)
# Each executable lists this: the icon, manifest and version.
windows_resources = []
subdir(windows ? 'win32' : 'posix')

platform_lib = static_library('platform', platform_sources, system_sources,
  c_args: [
    '-DHOST_CPU="@0@"'.format(host_machine.cpu_family()),
    '-DLOCALEDIR="@0@"'.format(get_option('prefix') / get_option('localedir')),
  ],
  dependencies: [base_dep, system_deps],
)
platform_dep = declare_dependency(link_with: platform_lib, dependencies: base_dep)
