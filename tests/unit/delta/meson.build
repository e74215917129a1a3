specimens_dep = declare_dependency(
  link_with: static_library('specimens', 'specimens.c', 'specimen_programs.c', 'trip.c', dependencies: delta_dep),
  include_directories: include_directories('.'),
  dependencies: delta_dep,
)

foreach name : ['chunks', 'coders', 'edits', 'transforms', 'zips']
  test('delta-' + name,
       executable('test-' + name, 'test_' + name + '.c', dependencies: specimens_dep),
       suite: 'delta', protocol: 'tap', timeout: 300)
endforeach
