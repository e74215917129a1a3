system_sources = files(
  'bus.c',
  'console.c',
  'errors.c',
  'file.c',
  'fs.c',
  'language.c',
  'listener.c',
  'lock.c',
  'metered.c',
  'process.c',
  'running.c',
  'scheduler.c',
  'secret_store.c',
  'session_bus.c',
  'shell.c',
  'system.c',
)

# libsecret is loaded when first needed, so only its headers are wanted here.
system_deps = [dependency('libsecret-1').partial_dependency(compile_args: true),
               # Only the window calls into GIO, and links it itself.
               dependency('gio-2.0').partial_dependency(compile_args: true)]
