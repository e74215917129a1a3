foreach name : ['layout', 'output', 'requests']
  test('fetch-' + name, executable('test-' + name, 'test_' + name + '.c', dependencies: fetch_dep),
       suite: 'fetch', protocol: 'tap')
endforeach
