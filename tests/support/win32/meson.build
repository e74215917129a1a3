executable('probe', 'probe.c', windows_resources)
