account_deps = [base_dep, platform_dep, format_dep, net_dep, dependency('jansson')]

account_lib = static_library('account',
  'accounts.c', 'protocol.c', 'refusal.c', 'roster.c', 'session.c', 'token.c',
  dependencies: account_deps,
)
account_dep = declare_dependency(link_with: account_lib, dependencies: account_deps)
