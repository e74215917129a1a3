# What the scripts in tools/ share. They run at the top of the checkout.
# shellcheck shell=bash

# Debian's own: another python3 on PATH would not see Debian's modules.
export PYTHON=/usr/bin/python3
export PYTHONPATH=$PWD/tests

say() {
    printf '==> %s\n' "$*" >&2
}

die() {
    printf 'dev: %s\n' "$*" >&2
    exit 1
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        die "there is no sudo. Run this as root, and try again: $*"
    fi
}

# Installs what is missing from the named groups of tools/packages.txt.
need() {
    if ! command -v dpkg-query >/dev/null; then
        say "Not Debian: install the like of tools/packages.txt ($*) yourself"
        return
    fi
    local wanted installed missing
    wanted=$(for group; do sed -n "s/^$group: //p" tools/packages.txt; done | xargs -n1 | sort -u)
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
    mapfile -t missing < <(grep -vxFf <(echo "$installed") <<<"$wanted")
    ((${#missing[@]})) || return 0

    say "Installing ${missing[*]}"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
    as_root "${apt[@]}" update || say "apt-get update failed; trying the lists that are here"
    as_root "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null ||
        die "could not install the packages"
    if [[ " ${missing[*]} " == *" nginx "* ]]; then
        say "Switching off the web server that Debian starts with nginx; ./dev runs its own"
        as_root /usr/sbin/invoke-rc.d nginx stop >/dev/null 2>&1 || true
        as_root /usr/sbin/update-rc.d nginx disable || true
    fi
}

# configure FOLDER [MESON-OPTION…]. A folder that is set up already keeps its options.
configure() {
    [[ ! -f $1/build.ninja ]] || return 0
    local output
    output=$(meson setup "$@" 2>&1) || die "meson failed: $(tail -n 4 <<<"$output")"
}

# Builds, and names the folder in OUTRIDER_BUILD. Takes --sanitize.
build() {
    local options=(-Dwerror=true)
    export OUTRIDER_BUILD=$PWD/build
    if [[ ${1:-} == --sanitize ]]; then
        OUTRIDER_BUILD+=-sanitize
        options+=('-Db_sanitize=address,undefined' -Doptimization=1 -Dc_args=-fno-sanitize-recover=all)
    fi
    say "Building in ${OUTRIDER_BUILD##*/}/"
    configure "$OUTRIDER_BUILD" "${options[@]}"
    local quiet=()
    [[ -t 1 ]] || quiet=(--quiet)
    ninja -C "$OUTRIDER_BUILD" "${quiet[@]}" || die "the build failed"
}

# The checkout's files that match any of the patterns, new ones included.
files() {
    git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
        [[ ! -f $file ]] || echo "$file"
    done | sort -u
}

# write_template FILE: every translatable string of the sources.
write_template() {
    files 'src/*.[ch]' 'ui/*.ui' | LC_ALL=C sort |
        xgettext --files-from=- --output="$1" --from-code=UTF-8 --add-location=file \
            --add-comments=Translators: --keyword --keyword=_ --keyword=N_ --keyword=P_:1,2 \
            --flag={_:1,N_:1,P_:1,P_:2}:pass-c-format
}
