# What the window decides is a library of its own, so that the build keeps GTK out of it.
gui_model_deps = [engine_dep, dependency('md4c')]
gui_model_dep = declare_dependency(
  dependencies: gui_model_deps,
  link_with: static_library('gui-model',
    'model/face.c', 'model/job.c', 'model/markdown.c', 'model/meter.c', 'model/model.c',
    'model/model_clock.c', 'model/model_feed.c', 'model/model_results.c',
    dependencies: gui_model_deps,
  ),
)

gtk_dep = dependency('gtk4', version: '>= 4.8')
gui_deps = [gui_model_dep, gtk_dep, cc.find_library('m', required: false)]
gui_resources = import('gnome').compile_resources('resources',
  meson.project_source_root() / 'resources/outrider.gresource.xml',
  source_dir: ['../../resources', '../..'],
)
gui_dep = declare_dependency(
  dependencies: gui_deps,
  # Whole, because nothing refers to the resources by name.
  link_whole: static_library('gui',
    'actions.c', 'article.c', 'backdrop.c', 'chooser.c', 'controller.c', 'dock.c', 'home.c',
    'icon.c', 'notes.c', 'picker.c', 'prose.c', 'question.c', 'row.c', 'settings.c', 'sheet.c',
    'sign_in.c', 'theme.c', 'view.c', 'widgets.c', 'window.c', gui_resources,
    dependencies: gui_deps,
  ),
)

gui_program = executable('outrider', 'main.c', get_variable('windows_resources', []),
  dependencies: [gui_dep, term_dep],
  win_subsystem: 'windows',
  install: true,
)
