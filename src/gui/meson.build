subdir('model')

gui_sources = files(
  'actions.c',
  'controller.c',
  'desktop_link.c',
  'font_preload.c',
  'theme.c',
  'view.c',
  'window.c',
  'dialogs/article.c',
  'dialogs/chooser.c',
  'dialogs/components.c',
  'dialogs/dialog.c',
  'dialogs/picker.c',
  'dialogs/prerequisites.c',
  'dialogs/question.c',
  'dialogs/settings.c',
  'dialogs/sign_in.c',
  'dialogs/web_prompt.c',
  'pages/home.c',
  'pages/news.c',
  'pages/notes.c',
  'widgets/backdrop.c',
  'widgets/card.c',
  'widgets/component_list.c',
  'widgets/icon.c',
  'widgets/launch_options.c',
  'widgets/markdown_view.c',
  'widgets/picture.c',
  'widgets/picture_loader.c',
  'widgets/play_bar.c',
  'widgets/qr_code.c',
  'widgets/reader.c',
  'widgets/row.c',
  'widgets/scale.c',
  'widgets/set_aside_list.c',
  'widgets/toast.c',
  'widgets/widgets.c',
)

gtk_dep = dependency('gtk4', version: '>= 4.8')
gui_deps = [gui_model_dep, image_dep, gtk_dep, dependency('libqrencode'),
            cc.find_library('m', required: false)]
gui_resources = import('gnome').compile_resources('resources',
  meson.project_source_root() / 'resources/outrider.gresource.xml',
  source_dir: ['../../resources', '../..'],
)
gui_dep = declare_dependency(
  dependencies: gui_deps,
  # Whole, because nothing refers to the resources by name.
  link_whole: static_library('gui', gui_sources, gui_resources, dependencies: gui_deps),
)

gui_program = executable('outrider', 'main.c', get_variable('windows_resources', []),
  dependencies: [gui_dep, term_dep],
  win_subsystem: 'windows',
  install: true,
)
