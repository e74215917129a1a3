foreach name : ['parse', 'text']
  test('term-' + name, executable('test-' + name, 'test_@0@.c'.format(name), dependencies: term_dep),
    protocol: 'tap')
endforeach
