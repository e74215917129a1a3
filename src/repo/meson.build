repo_deps = [platform_dep, format_dep, trust_dep, delta_dep, net_dep]

repo_lib = static_library('repo',
  'assembly.c', 'assembly_chunks.c', 'assembly_patch.c', 'chunk_fetch.c', 'documents.c', 'layout.c',
  'layout_reader.c', 'output.c', 'seeds.c',
  dependencies: repo_deps,
)
repo_dep = declare_dependency(link_with: repo_lib, dependencies: repo_deps)
