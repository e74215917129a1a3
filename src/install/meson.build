install_deps = [base_dep, platform_dep, format_dep]

# Meson keeps the name "install" for itself.
install_lib = static_library('game-folder',
  'cargo.c', 'commit.c', 'displaced.c', 'finder.c', 'install.c', 'journal.c', 'manifests.c',
  'move.c', 'mover.c', 'notes.c', 'own.c', 'plan.c', 'scan.c', 'sources.c', 'stage.c', 'stamps.c',
  'state.c', 'store.c', 'survey.c', 'transaction.c', 'undo.c', 'uninstall.c',
  dependencies: install_deps,
)
install_dep = declare_dependency(link_with: install_lib, dependencies: install_deps)
