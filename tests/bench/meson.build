# For tests/bench/window.py.
executable('empty-window', 'empty_window.c', dependencies: gtk_dep)
shared_module('frame-probe', 'frame_probe.c', dependencies: gtk_dep)
