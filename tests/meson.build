if get_option('tests')
  subdir('support')
  subdir('unit')
  subdir('fuzz')
endif
