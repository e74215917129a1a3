samples_dep = declare_dependency(
  link_with: static_library('samples', 'samples.c', dependencies: format_dep),
  include_directories: include_directories('.'),
  dependencies: format_dep,
)

foreach name : ['documents', 'launch_table', 'manifest', 'markdown', 'names', 'profile', 'tables']
  test('format-' + name,
       executable('test-' + name, 'test_' + name + '.c', dependencies: samples_dep),
       suite: 'format', protocol: 'tap', timeout: 120)
endforeach
