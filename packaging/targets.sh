# Sets cargo up to build for other systems from Debian. Source it after scripts/prerequisites.sh, in the checkout.
# shellcheck shell=bash

windows=x86_64-pc-windows-gnu
mac=aarch64-apple-darwin

# What the downloads are made from, kept from one run to the next.
parts_folder() { echo "$(target_folder)/downloads"; }

# Such as brikscope-0.1.0-linux-x86_64.
download_name() { echo "brikscope-$(program_version)-$1"; }

program_version() { sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml; }

has_standard_library() { [ -d "$(rustc --print target-libdir --target "$1")" ]; }

add_standard_library() { has_standard_library "$1" || { have rustup && rustup target add "$1" >&2; }; }

# Where rustup cannot fetch it, the standard library is built in a copy of the toolchain, which then goes on the PATH.
build_windows_standard_library() {
    local copy source file libraries
    copy=$(parts_folder)/rust-$(rustc --version | cut -d' ' -f2)
    if [ ! -d "$copy" ]; then
        say "Building Rust's standard library for Windows."
        rm -rf "$copy.new"
        mkdir -p "$(parts_folder)"
        cp -R "$(rustc --print sysroot)" "$copy.new"
        source=$copy.new/lib/rustlib/src/rust/library
        if [ ! -d "$source" ]; then
            have micromamba || fail "This needs rustup, or Rust's source (rust-src), or micromamba to fetch that."
            micromamba create -qy -p "$copy.new/conda" --override-channels -c conda-forge --no-deps \
                "rust-src=${copy##*-}" >&2
            cp -R "$copy.new/conda/lib/rustlib/src" "$copy.new/lib/rustlib"
        fi
        libraries=$copy.new/lib/rustlib/$windows/lib
        mkdir -p "$libraries"
        PATH=$copy.new/bin:$PATH RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Zforce-unstable-if-unmarked \
            CARGO_PROFILE_RELEASE_DEBUG=0 cargo build --manifest-path "$source/Cargo.toml" --release --locked \
            -p sysroot --features panic-unwind,backtrace --target "$windows" --target-dir "$copy.new/build"
        cp "$copy.new/build/$windows/release/deps/"*.{rlib,rmeta} "$libraries"
        for file in rsbegin rsend; do
            RUSTC_BOOTSTRAP=1 "$copy.new/bin/rustc" --target "$windows" --emit=obj -o "$libraries/$file.o" \
                "$source/rtstartup/$file.rs"
        done
        rm -rf "$copy.new"/{build,conda}
        mv "$copy.new" "$copy"
    fi
    PATH=$copy/bin:$PATH
}

prepare_for_windows() {
    apt_install build-essential g++-mingw-w64-x86-64-posix
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=x86_64-w64-mingw32-gcc-posix
    export CC_x86_64_pc_windows_gnu=x86_64-w64-mingw32-gcc-posix CXX_x86_64_pc_windows_gnu=x86_64-w64-mingw32-g++-posix
    add_standard_library "$windows" || build_windows_standard_library
}

# Enough to check code, but not to link it: that takes Apple's SDK. A check needs no Objective-C, so none is compiled.
prepare_to_check_for_mac() {
    add_standard_library "$mac" || fail "Checking for macOS needs Rust's standard library for $mac, from rustup."
    export CC_aarch64_apple_darwin=true AR_aarch64_apple_darwin=true SDKROOT=/
}
