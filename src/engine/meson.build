engine_deps = [repo_dep, install_dep, account_dep]

engine_lib = static_library('engine',
  'change.c',
  'channels.c',
  'choice.c',
  'feed.c',
  'folder.c',
  'handoff.c',
  'launcher.c',
  'log.c',
  'plan.c',
  'play.c',
  'remote.c',
  'settings.c',
  'sign_in.c',
  'staging.c',
  'status.c',
  'target.c',
  'update.c',
  dependencies: engine_deps,
)
engine_dep = declare_dependency(link_with: engine_lib, dependencies: engine_deps)
