outrider_publish = executable('outrider-publish',
  'bundle.c',
  'common.c', 'describe.c', 'describe_board.c', 'init.c', 'main.c', 'promote.c', 'push.c',
  'rollback.c', 'rollout.c', 'status.c', 'values.c', 'verify.c',
  get_variable('windows_resources', []),
  dependencies: [release_dep, term_dep],
  install: true,
)
