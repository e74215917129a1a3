"""conda-forge's MSVC-built libraries, and the development files that their packages lack."""

from __future__ import annotations

import json
import re
import shutil
from pathlib import Path
from typing import Any

from sdk.stage import HOME, PREBUILT, PREFIX, Job, Stage, record_license, write, write_pkg_config
from sdk.toolchain import TARGET

# Later builds of libcurl bring ICU, which would more than double the player's download.
PACKAGES = [
    "bzip2=1.0.8", "cairo=1.18.4", "libcurl=8.18", "libglib=2.88", "libintl=0.22.5",
    "libjpeg-turbo=3", "liblzma-devel=5", "libpng=1.6", "libtiff=4", "lz4-c=1", "openssl=3",
    "zlib=1", "zstd=1.5",
]

# The packages' own pkg-config files are missing or wrong. Name: package, library, headers, needs.
PKG_CONFIG = {
    "glib-2.0": ("libglib", "glib-2.0 -lintl", "glib-2.0", ""),
    "gobject-2.0": ("libglib", "gobject-2.0", "", "glib-2.0"),
    "gmodule-2.0": ("libglib", "gmodule-2.0", "", "glib-2.0"),
    "gmodule-no-export-2.0": ("libglib", "gmodule-2.0", "", "glib-2.0"),
    "gio-2.0": ("libglib", "gio-2.0", "", "gobject-2.0"),
    "gio-windows-2.0": ("libglib", "gio-2.0", "gio-win32-2.0", "gio-2.0"),
    "cairo": ("cairo", "cairo", "cairo", ""),
    "cairo-gobject": ("cairo", "cairo-gobject", "", "cairo gobject-2.0"),
    **{
        f"cairo-{part}": ("cairo", "cairo", "", "cairo")
        for part in ("win32", "win32-font", "png", "pdf", "ps", "svg")
    },
    "libcrypto": ("openssl", "libcrypto", "", ""),
    "libcurl": ("libcurl", "libcurl", "", ""),
    "libjpeg": ("libjpeg-turbo", "jpeg", "", ""),
    "liblz4": ("lz4-c", "lz4", "", ""),
    "liblzma": ("liblzma", "lzma", "", ""),
    "libpng": ("libpng", "png16", "", ""),
    "libtiff-4": ("libtiff", "tiff", "", ""),
    "libzstd": ("zstd", "zstd", "", ""),
    "zlib": ("zlib", "zlib", "", ""),
}

# What turns Linux's glibconfig.h (LP64) into Windows' (LLP64).
GLIBCONFIG_EDITS = [
    (r"#define (GLIB_HAVE_ALLOCA_H|GLIB_USING_SYSTEM_PRINTF|G_VA_COPY_AS_ARRAY).*", ""),
    (r"#define G_HAVE_GNUC_VISIBILITY 1", ""),
    (r"signed long g", "signed long long g"),
    (r"##(U?)L\)", r"##\1LL)"),
    (r'"l([iu]?)"', r'"ll\1"'),
    (r"(SIZEOF_LONG +)8", r"\g<1>4"),
    (r"G_(MIN|MAX|MAXU)LONG$", r"G_\1INT64"),
    (r"(POINTER.*)\(g(u?)long\)", r"\1(g\2int64)"),
    (r"(define GU?LONG_TO.*)INT64", r"\1INT32"),
    (r"(G_POLLFD_FORMAT).*", r'\1 "%#llx"'),
    (r"#define G_OS_UNIX", "#define G_OS_WIN32\n#define G_PLATFORM_WIN32"),
    (r"IMPL_POSIX", "IMPL_WIN32"),
    (r'"so"', '"dll"'),
    (r"typedef int GPid", "typedef void *GPid"),
    (r"(G_PID_FORMAT).*", r'\1 "p"'),
    (r"AF_INET6 10", "AF_INET6 23"),
    (r"(G_DIR_SEPARATOR\w* .)/", r"\1\\\\"),
    (r"(G_SEARCHPATH_SEPARATOR\w* .):", r"\1;"),
]
LIBINTL_HEADER = Path(__file__).with_name("libintl.h.in")


def _installed() -> dict[str, dict[str, Any]]:
    files = (PREBUILT.parent / "conda-meta").glob("*.json")
    return {record["name"]: record for record in (json.loads(f.read_text()) for f in files)}


def _download(job: Job) -> None:
    shutil.rmtree(PREBUILT.parent, ignore_errors=True)
    job.run(
        "micromamba", "create", "--yes", "--prefix", PREBUILT.parent, "--platform", "win-64",
        "--override-channels", "--channel", "conda-forge", *PACKAGES,
        env={"CONDA_OVERRIDE_WIN": "10", "MAMBA_ROOT_PREFIX": str(HOME / "downloads")},
    )
    for name, record in _installed().items():
        dlls = [Path(file).name for file in record["files"] if file.endswith(".dll")]
        texts = (Path(record["extracted_package_dir"]) / "info/licenses").rglob("*")
        origin = (
            f"{name} {record['version']}, conda-forge's build {record['build']}, unchanged.\n"
            f"Licence: {record.get('license')}. Its recipe there names the source."
        )
        if dlls:
            record_license(name, origin, [text for text in texts if text.is_file()], dlls)


def _write_glibconfig(version: str) -> None:
    text = next(Path("/usr/lib").glob("*/glib-2.0/include/glibconfig.h")).read_text()
    _, minor, micro = version.split(".")
    versions = [(r"(MINOR_VERSION).*", rf"\1 {minor}"), (r"(MICRO_VERSION).*", rf"\1 {micro}")]
    for pattern, replacement in GLIBCONFIG_EDITS + versions:
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    write(PREFIX / "include/glibconfig.h", text)


def _complete(job: Job) -> None:
    installed = _installed()
    for name, (package, library, headers, requires) in PKG_CONFIG.items():
        write_pkg_config(
            name, installed[package]["version"], requires=requires,
            cflags=f"-isystem{PREBUILT}/include/{headers}" if headers else "",
            libs=f"-L{PREBUILT}/lib -L{PREFIX}/lib -l{library}",
            # Without it gdk-pixbuf frees a pointer that it never set, and gtk_init crashes.
            head="gmodule_supported=true" if name.startswith("gmodule") else "",
        )
    _write_glibconfig(installed["libglib"]["version"])
    shutil.copyfile(LIBINTL_HEADER, PREFIX / "include/libintl.h")
    shutil.copyfile(PREBUILT / "lib/libbz2.lib", PREFIX / "lib/libbz2.dll.a")
    job.run("gendef", PREBUILT / "bin/intl-8.dll")
    job.run(f"{TARGET}-dlltool", "-d", "intl-8.def", "-l", PREFIX / "lib/libintl.dll.a")


STAGES = [
    Stage("prebuilt", _download, inputs=lambda: PACKAGES),
    Stage(
        "headers", _complete, needs=["toolchain", "prebuilt"],
        inputs=lambda: (PACKAGES, PKG_CONFIG, GLIBCONFIG_EDITS, LIBINTL_HEADER.read_text()),
    ),
]
