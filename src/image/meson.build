image_deps = [base_dep, dependency('gdk-pixbuf-2.0'), cc.find_library('m', required: false)]

image_dep = declare_dependency(
  link_with: static_library('image', 'image.c', dependencies: image_deps),
  dependencies: image_deps,
)
