term_deps = [base_dep, platform_dep, dependency('jansson', version: '>= 2.13')]

term_sources = files(
  'bar.c',
  'call.c',
  'chart.c',
  'command.c',
  'complete.c',
  'display.c',
  'exit.c',
  'help.c',
  'parse.c',
  'question.c',
  'secret.c',
  'term.c',
  'text.c',
)

term_lib = static_library('term', term_sources, dependencies: term_deps)
term_dep = declare_dependency(link_with: term_lib, dependencies: term_deps)
