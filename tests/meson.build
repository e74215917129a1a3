if get_option('tests')
  subdir('unit')
endif
