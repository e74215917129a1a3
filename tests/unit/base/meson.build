foreach name : ['digest', 'parallel', 'progress', 'relpath', 'units', 'wire']
  test('base-' + name, executable('test-' + name, 'test_' + name + '.c', dependencies: base_dep),
       suite: 'base', protocol: 'tap')
endforeach
