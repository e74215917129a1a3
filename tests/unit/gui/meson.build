gui_script = static_library('script', 'script.c', dependencies: gui_model_dep)

foreach name : ['any_order', 'markdown', 'progress_estimate', 'model', 'play', 'pause', 'files']
  test('gui-' + name,
       executable('test-' + name, 'test_' + name + '.c', link_with: gui_script,
                  dependencies: gui_model_dep),
       suite: 'gui', protocol: 'tap')
endforeach

foreach name : ['notices']
  test('gui-' + name,
       executable('test-' + name, 'test_' + name + '.c', link_with: gui_script,
                  dependencies: gui_model_dep),
       suite: 'gui', protocol: 'tap')
endforeach

# Needs a display, so tests/scenario/window/test_window_look.py and tools/screenshots run it.
executable('gallery', 'gallery.c', 'scenes.c', link_with: gui_script,
           dependencies: [gui_dep, term_dep])
