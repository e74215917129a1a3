install_test_lib = static_library('install-test', 'changes.c', 'folder.c', dependencies: install_dep)

foreach name : ['commit', 'leave', 'recovery', 'state', 'survey']
  test('install-' + name,
       executable('test-' + name, 'test_' + name + '.c',
                  dependencies: install_dep, link_with: install_test_lib),
       suite: 'install', protocol: 'tap', timeout: 600)
endforeach
