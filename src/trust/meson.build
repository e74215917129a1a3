trust_lib = static_library('trust',
  'key.c', 'offer.c', 'sign.c', 'trust.c',
  dependencies: format_dep,
)
trust_dep = declare_dependency(link_with: trust_lib, dependencies: format_dep)
