test('engine-plan', executable('test-plan', 'test_plan.c', dependencies: engine_dep),
     suite: 'engine', protocol: 'tap')
