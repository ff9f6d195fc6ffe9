# shellcheck shell=bash
# The steps of ./run, which .ci/run shares. They write to standard error, since standard output is the program's.
: "${root:?set root to the checkout before reading this file}"

preset=default
needs_configure=false

say() { printf 'gridlens: %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }

# One job a core, but no more than fit in memory: a file that includes Clang's headers takes over a gigabyte.
job_count() {
    awk -v cores="$(nproc)" '/^MemTotal/ { fit = int($2 / 1500000); print (fit < 1 ? 1 : fit < cores ? fit : cores) }' \
        /proc/meminfo
}

# packages_in GROUP...
packages_in() {
    awk -v groups=" $* " '/^\[/ { wanted = index(groups, " " substr($1, 2, length($1) - 2) " "); next }
                          wanted && /^[a-z0-9]/ { print $1 }' "$root/packaging/debian-packages.txt"
}

# not_installed PACKAGE...
not_installed() {
    local installed
    installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    printf '%s\n' "$@" | grep -vxFf <(sed -n 's/^installed //p' <<<"$installed") || true
}

can_be_root() {
    [[ $(id -u) == 0 ]] || { have sudo && { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }; }
}

apt_as_root() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120 -q "$@")
    [[ $(id -u) == 0 ]] || command=(sudo "${command[@]}")
    "${command[@]}" >&2 </dev/null
}

# set_up_with_apt GROUP... fails if this system or this user cannot go that way.
set_up_with_apt() {
    local wanted missing
    have apt-get || return 1
    mapfile -t wanted < <(packages_in "$@")
    mapfile -t missing < <(not_installed "${wanted[@]}")
    ((${#missing[@]} > 0)) || return 0

    say "these packages are missing: ${missing[*]}"
    can_be_root || { say "installing them takes root, or sudo." && return 1; }
    say "installing them with apt."
    apt_as_root update || say "apt could not refresh every source; going on with the lists that it has."
    apt_as_root install --yes --no-install-recommends "${missing[@]}" || return 1
    needs_configure=true
}

conda_tool() {
    local tool
    for tool in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
        if have "$tool"; then echo "$tool" && return; fi
    done
    return 1
}

set_up_with_conda() {
    local prefix=$root/.conda tool
    if ! cmp -s "$root/environment.yml" "$prefix/environment.yml"; then
        tool=$(conda_tool) || return 1
        say "making the environment of environment.yml in $prefix, with $tool."
        rm -rf "$prefix"
        CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
            "$tool" env create --prefix "$prefix" --file "$root/environment.yml" >&2 </dev/null || exit 2
        cp "$root/environment.yml" "$prefix/"
        needs_configure=true
    fi
    export CONDA_PREFIX=$prefix GRIDLENS_HEADERS_PREFIX=$prefix PATH=$prefix/bin:$PATH
    preset=conda
}

# set_up GROUP... provides those groups of packaging/debian-packages.txt, or else the conda environment.
set_up() {
    if [[ ${GRIDLENS_SETUP:-} != conda && ! -e $root/.conda/environment.yml ]] && set_up_with_apt "$@"; then return; fi
    if set_up_with_conda; then return; fi
    say "cannot install what the build needs. Do one of these, then run this again:
  - install micromamba, mamba or conda, which need no root;
  - on Debian 12, have an administrator run:
    apt-get install $(packages_in "$@" | tr '\n' ' ')"
    exit 2
}

# A tree that was configured by hand is kept as it is, unless it came from the other preset.
configure() {
    local cache=$root/build/CMakeCache.txt options=()
    if [[ ! -e $root/build/build.ninja && ! -e $root/build/Makefile ]] ||
        grep -P "^GRIDLENS_PRESET:\w+=(?!$preset\$)" "$cache" >/dev/null; then
        options=(--fresh --preset "$preset")
    elif [[ $needs_configure == true ]]; then
        options=(-B "$root/build")
    else
        return 0
    fi
    cmake -S "$root" --log-level=WARNING "${options[@]}" >&2 || exit 2
}

# build TARGET...
build() {
    configure
    local command=(cmake --build "$root/build" --parallel "$(job_count)" --target "$@")
    # A tree that is up to date says nothing.
    if [[ -e $root/build/bin/gridlens && -e $root/build/build.ninja ]]; then
        command+=(-- --quiet)
    else
        say "building; the first time takes a few minutes."
    fi
    "${command[@]}" </dev/null 2>&1 | { grep --line-buffered -vx 'ninja: no work to do.' || true; } >&2 || exit 2
}
