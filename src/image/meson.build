pixbuf_dep = dependency('gdk-pixbuf-2.0')

image_sources = files(
  'image.c',
)

image_lib = static_library('image', image_sources, dependencies: [base_dep, pixbuf_dep])
image_dep = declare_dependency(
  link_with: image_lib, dependencies: pixbuf_dep.partial_dependency(link_args: true, links: true))
