# What the window decides is a library of its own, so that the build keeps GTK out of it.
gui_model_deps = [engine_dep]

gui_model_sources = files(
  'feed_state.c',
  'job.c',
  'model.c',
  'model_channels.c',
  'model_clock.c',
  'model_commands.c',
  'model_components.c',
  'model_dialog.c',
  'model_feed.c',
  'model_menu_entry.c',
  'model_messages.c',
  'model_pause.c',
  'model_play_request.c',
  'model_prerequisites.c',
  'model_results.c',
  'model_set_aside.c',
  'out_of_sight.c',
  'model_stop_game.c',
  'plain_words.c',
  'progress_estimate.c',
  'view_state.c',
)

gui_model_lib = static_library('gui-model', gui_model_sources, dependencies: gui_model_deps)
gui_model_dep = declare_dependency(link_with: gui_model_lib, dependencies: gui_model_deps)
