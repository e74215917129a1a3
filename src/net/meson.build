net_deps = [base_dep, platform_dep, dependency('libcurl', version: '>= 7.87')]

net_sources = files(
  'collector.c',
  'diagnose.c',
  'document_request.c',
  'early_document.c',
  'failover.c',
  'fault.c',
  'fetch_document.c',
  'fetch_pieces.c',
  'file_mirror.c',
  'http.c',
  'http_send.c',
  'link_meter.c',
  'mirrors.c',
  'proxy.c',
  'request_gate.c',
  'retry.c',
  'spool.c',
  'throttle.c',
  'tls.c',
  'transfer.c',
  'url.c',
)

net_lib = static_library('net', net_sources, dependencies: net_deps)
net_dep = declare_dependency(link_with: net_lib, dependencies: net_deps)
