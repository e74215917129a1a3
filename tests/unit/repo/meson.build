foreach name : ['layout', 'output']
  test('repo-' + name, executable('test-' + name, 'test_' + name + '.c', dependencies: repo_dep),
       suite: 'repo', protocol: 'tap')
endforeach
