# Preloaded into the programs by faults.py, ahead of any sanitizer's runtime.
if not windows
  shared_module('fault-shim', 'fault_shim.c',
    name_prefix: '',
    dependencies: dependency('dl'),
    override_options: ['b_sanitize=none'],
  )
endif
