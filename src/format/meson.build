format_deps = [base_dep, dependency('jansson', version: '>= 2.14'), dependency('libzstd')]

format_sources = files(
  'base64.c',
  'blob.c',
  'channel.c',
  'chunk_index.c',
  'component.c',
  'envelope.c',
  'fields.c',
  'history.c',
  'ini.c',
  'launch_table.c',
  'lock_table.c',
  'manifest.c',
  'names.c',
  'patch_table.c',
  'private.c',
  'profile.c',
  'profile_read.c',
  'profile_write.c',
  'project.c',
  'recipe.c',
  'record.c',
  'refuse.c',
  'release_ref.c',
  'root.c',
  'route_map.c',
  'selection.c',
  'settings.c',
  'table.c',
  'text_file.c',
  'texts.c',
  'tree.c',
  'usage_report.c',
)

format_lib = static_library('format', format_sources, dependencies: format_deps)
format_dep = declare_dependency(link_with: format_lib, dependencies: format_deps)
