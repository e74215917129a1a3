system_sources = files(
  'api.c',
  'com.c',
  'console.c',
  'file.c',
  'fs.c',
  'language.c',
  'listener.c',
  'lock.c',
  'metered.c',
  'process.c',
  'proxy.c',
  'running.c',
  'scheduler.c',
  'secret_store.c',
  'shell.c',
  'system.c',
  'windowing.c',
)

system_deps = []
foreach name : ['bcrypt', 'crypt32', 'ntdll', 'ole32', 'oleaut32', 'uuid', 'winhttp', 'ws2_32']
  system_deps += cc.find_library(name)
endforeach

windows_resources = import('windows').compile_resources(
  configure_file(input: 'outrider.rc.in', output: 'outrider.rc', configuration: {
    'VERSION': meson.project_version(),
    'NUMBERS': ','.join(meson.project_version().split('.') + ['0']),
  }),
  include_directories: include_directories('.', '../../../resources/icons'),
  depend_files: ['outrider.manifest', '../../../resources/icons/outrider.ico'],
)
