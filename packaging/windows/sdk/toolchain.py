"""Debian's mingw-w64, made to use the Universal C runtime as the prebuilt libraries do.

With its default, msvcrt, a file descriptor or variable of GLib's would mean nothing to our code.
"""

from __future__ import annotations

import subprocess

from sdk.stage import PREBUILT, PREFIX, Job, Stage, write

TARGET = "x86_64-w64-mingw32"
CROSS_FILE = PREFIX / "cross.ini"
_SPECS = PREFIX / "ucrt.specs"
_RUNTIME = [f"-specs={_SPECS}", "-D_UCRT", "-D__MSVCRT_VERSION__=0xE00"]
CC = [f"{TARGET}-gcc-win32", *_RUNTIME]
CXX = [f"{TARGET}-g++-win32", *_RUNTIME, "-fno-exceptions", "-fno-rtti"]
INCLUDE_FLAGS = [f"-I{PREFIX}/include", "-isystem", f"{PREBUILT}/include"]
LINK_FLAGS = [f"-L{PREFIX}/lib", f"-L{PREBUILT}/lib", "-static-libgcc"]


def _cross_file() -> str:
    return f"""\
[binaries]
c = {CC}
cpp = {CXX}
ar = '{TARGET}-ar'
strip = '{TARGET}-strip'
windres = '{TARGET}-windres'
pkgconfig = 'pkg-config'

[properties]
pkg_config_libdir = '{PREFIX}/lib/pkgconfig'
needs_exe_wrapper = true

[built-in options]
c_args = {INCLUDE_FLAGS}
c_link_args = {LINK_FLAGS}
cpp_args = {INCLUDE_FLAGS}
cpp_link_args = {[*LINK_FLAGS, "-static-libstdc++"]}

[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'
"""


def _configure(job: Job) -> None:
    job.run(CC[0], "--version")
    specs = subprocess.check_output([CC[0], "-dumpspecs"], text=True)
    write(_SPECS, specs.replace("-lmsvcrt", "-lucrt"))
    write(CROSS_FILE, _cross_file())


STAGE = Stage("toolchain", _configure, inputs=_cross_file)
