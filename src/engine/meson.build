engine_deps = [fetch_dep, install_dep, account_dep]

# A header, not a flag, so that `./dev package` recompiles one file when it changes.
configure_file(output: 'config.h',
  configuration: {'SELF_UPDATE_ENABLED': get_option('self_update').to_int()})

engine_sources = files(
  'changed_files.c',
  'channel_selection.c',
  'channels.c',
  'counting.c',
  'counting_send.c',
  'desktop.c',
  'feed.c',
  'folder.c',
  'folder_witness.c',
  'launch_line.c',
  'launcher.c',
  'left_files.c',
  'log.c',
  'pause.c',
  'remote.c',
  'settings.c',
  'settings_file.c',
  'status.c',
  'stored_line.c',
  'play/fallback.c',
  'play/game.c',
  'play/launch_command.c',
  'play/play.c',
  'play/sign_in.c',
  'play/token_file.c',
  'play/verdict.c',
  'selfupdate/self_update.c',
  'selfupdate/slot_build.c',
  'selfupdate/slot_try.c',
  'selfupdate/slots.c',
  'update/chain.c',
  'update/download.c',
  'update/fill.c',
  'update/first_install.c',
  'update/outcome.c',
  'update/preload.c',
  'update/read_ahead.c',
  'update/route.c',
  'update/staging.c',
  'update/step.c',
  'update/target.c',
  'update/update.c',
  'update/upgrade.c',
)

engine_lib = static_library('engine', engine_sources, dependencies: engine_deps)
engine_dep = declare_dependency(link_with: engine_lib, dependencies: engine_deps)
