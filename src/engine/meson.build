engine_deps = [repo_dep, install_dep, account_dep]

# A header, not a flag, so that `./dev package` recompiles one file when it changes.
configure_file(output: 'config.h',
  configuration: {'SELF_UPDATE_ENABLED': get_option('self_update').to_int()})

engine_lib = static_library('engine',
  'change.c',
  'channels.c',
  'choice.c',
  'desktop.c',
  'feed.c',
  'folder.c',
  'handoff.c',
  'launcher.c',
  'log.c',
  'plan.c',
  'play.c',
  'remote.c',
  'self_update.c',
  'settings.c',
  'sign_in.c',
  'staging.c',
  'status.c',
  'target.c',
  'token_file.c',
  'update.c',
  'version_build.c',
  'version_try.c',
  'versions.c',
  dependencies: engine_deps,
)
engine_dep = declare_dependency(link_with: engine_lib, dependencies: engine_deps)
