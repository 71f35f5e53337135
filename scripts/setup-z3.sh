#!/bin/sh
# Installs the Z3 team's build of Z3 5.5 for this user, where build.rs looks for it. Needs pip, not root.
set -eu

version=5.5.0.0
x86_64_wheel=fd14a8733748c4e5a6f8aa458ab592753436c97ee0900a17bcfd6f618bc7d060
aarch64_wheel=c5b8e9128dc835a341ab603541e8439af2c8643ee90900f77dc37e8edd6442f4
home=${XDG_DATA_HOME:-$HOME/.local/share}/wangbench/z3-$version

if [ -n "${Z3_LIB_DIR:-}" ]; then
    echo "Z3: using Z3_LIB_DIR ($Z3_LIB_DIR)" >&2
    exit 0
fi
if [ -f "$home/z3/lib/libz3.so" ]; then
    exit 0
fi

if python3 -m pip --version >/dev/null 2>&1; then
    pip="python3 -m pip"
elif ! pip=$(command -v pip3 || command -v pip); then
    echo "error: installing Z3 needs pip (Debian: python3-pip), or set Z3_LIB_DIR to a folder with libz3.so" >&2
    exit 1
fi

# Unpack beside the destination and rename, so that an interrupted run leaves no partial library.
mkdir -p "$home"
staging=$(mktemp -d "$home/staging.XXXXXX")
trap 'rm -rf "$staging"' EXIT
trap 'exit 130' INT TERM HUP

echo "z3-solver==$version --hash=sha256:$x86_64_wheel --hash=sha256:$aarch64_wheel" >"$staging/requirements.txt"
if ! PIP_USER=0 PIP_REQUIRE_VIRTUALENV=0 PIP_ROOT_USER_ACTION=ignore $pip install --quiet --no-deps --no-compile \
    --only-binary :all: --require-hashes --requirement "$staging/requirements.txt" --target "$staging/wheel"; then
    echo "error: pip could not install Z3 $version, which is pinned for Linux on x86-64 (glibc 2.27 or later)" >&2
    echo "and AArch64 (glibc 2.38 or later). To use another Z3, set Z3_LIB_DIR to the folder with its libz3.so." >&2
    exit 1
fi
mkdir -p "$home/z3"
rm -rf "$home/z3/lib"
mv "$staging/wheel/z3/lib" "$home/z3/lib"
echo "Z3: installed $version in $home" >&2
