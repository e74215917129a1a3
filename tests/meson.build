if get_option('tests')
  subdir('unit')
  subdir('fuzz')
endif
