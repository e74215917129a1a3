delta_deps = [
  base_dep, dependency('libzstd'), dependency('liblzma'), dependency('liblz4'),
  cc.find_library('bz2'),
]

delta_lib = static_library('delta',
  'anchors.c', 'apply.c', 'bsdiff40_apply.c', 'bsdiff40_make.c', 'chunker.c', 'codec.c', 'cuts.c',
  'draft.c', 'edits_play.c', 'edits_write.c', 'exe_apply.c', 'exe_image.c', 'exe_learn.c',
  'exe_make.c', 'exe_model.c', 'exe_sites.c', 'exe_table.c', 'gather.c', 'gear.c', 'input.c',
  'leads.c', 'make.c', 'match.c', 'matcher.c', 'pass.c', 'ranges.c', 'repeats.c', 'scan.c',
  'seeds.c', 'stream.c', 'thinning.c', 'unity_apply.c', 'unity_bundle.c', 'unity_make.c',
  'unity_parts.c', 'unity_proofs.c', 'view.c',
  dependencies: delta_deps,
)
delta_dep = declare_dependency(link_with: delta_lib, dependencies: delta_deps)
