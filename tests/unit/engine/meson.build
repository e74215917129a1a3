foreach name : ['crash', 'fallback', 'launch_line', 'log', 'play', 'settings_file',
                'route', 'update']
  test('engine-' + name,
       executable('test-' + name, 'test_' + name + '.c', dependencies: [engine_dep, studio_dep]),
       suite: 'engine', protocol: 'tap')
endforeach
