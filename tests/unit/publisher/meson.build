studio_dep = declare_dependency(
  link_with: static_library('studio', 'studio.c', dependencies: publisher_dep),
  include_directories: include_directories('.'),
  dependencies: publisher_dep,
)

foreach name : ['channel_head', 'globs', 'news', 'no_accidents', 'repository']
  test('publisher-' + name,
       executable('test-' + name, 'test_' + name + '.c', dependencies: studio_dep),
       suite: 'publisher', protocol: 'tap', timeout: 300)
endforeach
