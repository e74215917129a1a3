foreach name : ['globs', 'lane']
  test('release-' + name,
       executable('test-' + name, 'test_' + name + '.c', dependencies: release_dep),
       suite: 'release', protocol: 'tap')
endforeach
