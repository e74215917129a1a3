# Just the one file, so that the fuzz build need not compile the whole publisher.
archive_names_dep = declare_dependency(
  sources: '../../src/publisher/build/archive_path.c', dependencies: [format_dep, platform_dep])
log_line_dep = declare_dependency(
  sources: '../../src/publisher/stats/log_line.c', dependencies: format_dep)
bucket_xml_dep = declare_dependency(
  sources: '../../src/publisher/storage/xml.c', dependencies: base_dep)
pe_dep = declare_dependency(
  sources: ['../../src/publisher/package/brand.c', '../../src/publisher/package/pe.c'],
  dependencies: format_dep)

# A target's name, and what it links.
fuzz_targets = {
  'account_answer': [account_dep],
  'archive_name': [archive_names_dep],
  'bsdiff40': [specimens_dep],
  'bucket_xml': [bucket_xml_dep],
  'changes': [specimens_dep],
  'channel': [samples_dep],
  'chunk': [specimens_dep],
  'chunk_index': [samples_dep],
  'chunk_page': [samples_dep],
  'container': [specimens_dep],
  'envelope': [samples_dep, trust_dep],
  'executable': [specimens_dep],
  'history': [samples_dep],
  'lock_table': [samples_dep],
  'log_line': [log_line_dep],
  'manifest': [samples_dep],
  'markdown': [format_dep],
  'patch_table': [samples_dep],
  'pe': [pe_dep],
  'private': [trust_dep],
  'profile': [samples_dep],
  'project': [samples_dep],
  'record': [samples_dep],
  'root': [samples_dep],
  'route_map': [samples_dep],
  'segment': [specimens_dep],
  'x86_filter': [specimens_dep],
}

with_libfuzzer = '-fsanitize=fuzzer-no-link' in get_option('c_args')
fuzz_driver = static_library('fuzz-driver', with_libfuzzer ? 'libfuzzer.c' : 'mutate.c',
                             dependencies: base_dep)
fuzzers = []
foreach name, dependencies : fuzz_targets
  fuzzer = executable('fuzz-' + name, 'fuzz_' + name + '.c',
    dependencies: dependencies,
    link_whole: fuzz_driver,
    link_args: with_libfuzzer ? '-fsanitize=fuzzer' : [],
  )
  fuzzers += fuzzer
  if not with_libfuzzer
    test('fuzz-' + name, fuzzer, suite: 'fuzz', protocol: 'tap', timeout: 120)
  endif
endforeach
alias_target('fuzzers', fuzzers)
