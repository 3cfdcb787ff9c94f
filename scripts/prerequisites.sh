# Finds what is missing from this computer and installs it. The other scripts source this file.
# shellcheck shell=bash

say() { printf '%s\n' "$*" >&2; }
fail() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

# Debian and Ubuntu: to build, to open the window, and to test.
apt_build="build-essential ca-certificates clang curl ffmpeg libclang-dev libopencv-dev pkg-config"
apt_window="libegl1 libgl1 libgl1-mesa-dri libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 libwayland-client0 libwayland-egl1"
apt_test="fonts-droid-fallback libheif-examples poppler-utils xauth xdotool xvfb"
brew_build="ffmpeg opencv pkgconf"
brew_test="poppler"

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"
    elif have sudo; then sudo "$@"
    else fail "This needs an administrator. Ask one to run: $*"
    fi
}

apt_install() {
    local package missing=()
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null || missing+=("$package")
    done
    [ ${#missing[@]} = 0 ] && return
    say "Installing with apt: ${missing[*]}"
    as_root apt-get update -q >&2 || say "Some package lists could not be fetched; going on with those at hand."
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "${missing[@]}" >&2
}

brew_install() {
    local package missing=()
    xcode-select -p >/dev/null 2>&1 || fail "Apple's compilers are missing. Run: xcode-select --install"
    for package in "$@"; do
        brew list --versions "$package" >/dev/null || missing+=("$package")
    done
    if [ ${#missing[@]} != 0 ]; then
        say "Installing with Homebrew: ${missing[*]}"
        brew install "${missing[@]}" >&2
    fi
    # OpenCV's bindings are generated with Apple's libclang, which is not on the library path.
    local developer
    developer=$(xcode-select -p)
    export DYLD_FALLBACK_LIBRARY_PATH="$developer/usr/lib:$developer/Toolchains/XcodeDefault.xctoolchain/usr/lib"
}

# In Git Bash, as an administrator. Chocolatey's later versions of poppler hold no program that runs.
choco_install() {
    local opencv=/c/tools/opencv/build library
    PATH="$PATH:/c/Program Files/LLVM/bin:/c/ProgramData/chocolatey/bin"
    have clang || choco install -y --no-progress llvm >&2
    have ffmpeg || choco install -y --no-progress ffmpeg >&2
    [ "$1" != test ] || have pdftoppm || choco install -y --no-progress poppler --version 0.89.0 >&2
    [ -z "${OPENCV_LINK_PATHS:-}" ] || return 0
    [ -d "$opencv" ] || choco install -y --no-progress opencv >&2
    # The debug library's name ends in d.
    library=$(printf '%s\n' "$opencv"/x64/vc*/lib/opencv_world*[0-9].lib | tail -n 1)
    [ -e "$library" ] || fail "OpenCV is not in $opencv. See \"On Windows\" in docs/installing.md."
    OPENCV_INCLUDE_PATHS=$(cygpath -w "$opencv/include")
    OPENCV_LINK_PATHS=$(cygpath -w "${library%/*}")
    OPENCV_LINK_LIBS=$(basename "$library" .lib)
    export OPENCV_INCLUDE_PATHS OPENCV_LINK_PATHS OPENCV_LINK_LIBS
    PATH=$PATH:${library%/lib/*}/bin
}

# With no package manager that we know, say what is needed.
check_by_hand() {
    if have cargo && have clang && have ffmpeg &&
        { [ -n "${OPENCV_LINK_PATHS:-}" ] || pkg-config --exists opencv4 || pkg-config --exists opencv5; } 2>/dev/null; then
        return
    fi
    case $(uname -s) in
    MINGW* | MSYS* | CYGWIN*) fail "Install Chocolatey, and run this again. See docs/installing.md." ;;
    Darwin) fail "Install Homebrew from https://brew.sh and run this again." ;;
    *) fail "Install Rust, clang with libclang, pkg-config, ffmpeg 5.1 or later and OpenCV 4.6 or later with its headers, and run this again." ;;
    esac
}

# Installs the system packages for `run` or for `test`.
# shellcheck disable=SC2086  # The lists are meant to split into words.
install_packages() {
    if have apt-get; then
        apt_install $apt_build $apt_window
        if [ "$1" = test ]; then
            apt_install $apt_test
            have chromium || have chromium-browser || have google-chrome || apt_install chromium
            have chromedriver || apt_install chromium-driver
        fi
    elif [ "$(uname -s)" = Darwin ] && have brew; then
        brew_install $brew_build
        [ "$1" != test ] || brew_install $brew_test
    elif have cygpath && have choco; then
        choco_install "$1"
    else
        check_by_hand
    fi
}

# Makes sure of a Rust at least as new as Cargo.toml asks for.
install_rust() {
    local wanted present
    wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    [ ! -d "${CARGO_HOME:-$HOME/.cargo}/bin" ] || have rustup || PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
    present=$(rustc --version 2>/dev/null | cut -d' ' -f2) || true
    [ "$(printf '%s\n' "$wanted" "${present:-0}" | sort -t. -k1,1n -k2,2n | sed -n 1p)" = "$wanted" ] && return
    if have rustup; then
        say "Installing Rust $wanted with rustup, beside your default toolchain."
        rustup toolchain install "$wanted" --profile default --no-self-update >&2
        export RUSTUP_TOOLCHAIN=$wanted
    else
        say "Installing Rust with rustup, in ${CARGO_HOME:-$HOME/.cargo}."
        curl --proto '=https' --tlsv1.2 -fsSL https://sh.rustup.rs | sh -s -- -y --no-modify-path >&2 ||
            fail "Rust $wanted or later is needed. Install it from https://rustup.rs and run this again."
        PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
    fi
}

has_display() {
    [ "$(uname -s)" != Linux ] || [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]
}

# Where cargo puts what it builds.
target_folder() {
    cargo metadata --no-deps --format-version 1 | sed 's/.*"target_directory":"\([^"]*\)".*/\1/; s#\\\\#/#g'
}
