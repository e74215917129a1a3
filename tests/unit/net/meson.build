foreach name : ['collector', 'link', 'mirrors', 'pacing', 'url']
  test('net-' + name, executable('test-' + name, 'test_' + name + '.c', dependencies: net_dep),
       suite: 'net', protocol: 'tap')
endforeach
