fetch_deps = [platform_dep, format_dep, trust_dep, delta_dep, net_dep]

fetch_sources = files(
  'assembly.c',
  'chunk_fetch.c',
  'decrypt.c',
  'documents.c',
  'from_chunks.c',
  'from_patch.c',
  'group_spaces.c',
  'layout.c',
  'layout_reader.c',
  'locked_objects.c',
  'output.c',
  'request_shape.c',
  'requests.c',
  'seeds.c',
)

fetch_lib = static_library('fetch', fetch_sources, dependencies: fetch_deps)
fetch_dep = declare_dependency(link_with: fetch_lib, dependencies: fetch_deps)
