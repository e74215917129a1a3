release_deps = [repo_dep, dependency('libarchive'), dependency('zlib')]

release_lib = static_library('release',
  'area.c', 'audit.c', 'board.c', 'build.c', 'build_advice.c', 'build_archive.c',
  'build_archive_names.c', 'build_archive_reader.c', 'build_scan.c', 'bundle.c', 'bundle_output.c',
  'bundle_pack.c', 'bundle_windows.c', 'channels.c', 'copying.c', 'diffing.c', 'founding.c',
  'globs.c', 'keyring.c', 'lane.c', 'lease.c', 'notes.c', 'pack_writer.c', 'packing.c',
  'packing_cut.c', 'packing_share.c', 'patching.c', 'private_mark.c', 'pruning.c', 'reach.c',
  'rekeying.c', 'rekeying_revoke.c', 'release.c', 'removals.c', 'repository.c', 'repository_open.c',
  'routes.c', 'scratch.c', 'shipper.c', 'shipping_back.c', 'shipping_promote.c', 'shipping_push.c',
  'stock.c', 'storage.c', 'storage_folder.c', 'storage_s3.c', 'storage_s3_client.c',
  'storage_s3_list.c', 'syncing.c', 'uploads.c',
  dependencies: release_deps,
)
release_dep = declare_dependency(link_with: release_lib, dependencies: release_deps)
