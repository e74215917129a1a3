if get_option('tests')
  subdir('support')
  subdir('unit')
  subdir('fuzz')
  if windows
    subdir('support/win32')
  endif
endif
