game_deps = [
  dependency('glib-2.0'), dependency('libcurl'), dependency('jansson'),
  cc.find_library('m', required: false),
]
if get_option('gui')
  game_deps += dependency('gtk4')
endif

game_lib = static_library('game',
  'src/account.c', 'src/encounter.c', 'src/launcher.c', 'src/meta.c',
  get_option('gui') ? 'src/window.c' : 'src/no_window.c',
  dependencies: game_deps,
)
foreach version : ['1.0.0', '1.1.0', '1.2.0']
  executable('sample-game-' + version, 'src/main.c',
    c_args: '-DGAME_VERSION="@0@"'.format(version),
    link_with: game_lib,
    dependencies: game_deps,
  )
endforeach

test('sample-game',
  executable('test-rules', 'test_rules.c', link_with: game_lib, dependencies: game_deps),
  env: {'G_TEST_SRCDIR': meson.current_source_dir()},
  protocol: 'tap',
)
