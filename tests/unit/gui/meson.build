gui_script = static_library('script', 'script.c', 'launch_scenes.c',
                            dependencies: gui_model_dep)

foreach name : ['any_order', 'progress_estimate', 'model', 'play', 'pause', 'files']
  test('gui-' + name,
       executable('test-' + name, 'test_' + name + '.c', link_with: gui_script,
                  dependencies: gui_model_dep),
       suite: 'gui', protocol: 'tap')
endforeach

foreach name : ['components', 'everyday', 'notices', 'out_of_sight']
  test('gui-' + name,
       executable('test-' + name, 'test_' + name + '.c', link_with: gui_script,
                  dependencies: gui_model_dep),
       suite: 'gui', protocol: 'tap')
endforeach
test('gui-prerequisites',
     executable('test-prerequisites', 'test_prerequisites.c', link_with: gui_script,
                dependencies: gui_model_dep),
     suite: 'gui', protocol: 'tap')

# Needs a display, so tests/scenario/window/test_window_look.py and tools/screenshots run it.
executable('gallery', 'gallery.c', 'scenes.c', 'scenes_feed.c', link_with: gui_script,
           c_args: '-DNEWS_PICTURES="@0@"'.format(meson.project_source_root() / 'resources/news'),
           dependencies: [gui_dep, term_dep])
