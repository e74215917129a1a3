if get_option('tests')
  subdir('support')
  subdir('unit')
  subdir('fuzz')
  if get_option('gui') and not windows
    subdir('bench')
  endif
  if windows
    subdir('support/win32')
  endif
endif
