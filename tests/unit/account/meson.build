test('account-accounts',
     executable('test-accounts', 'test_accounts.c', 'scripted_server.c',
                dependencies: [account_dep, dependency('gio-2.0')]),
     suite: 'account', protocol: 'tap')
