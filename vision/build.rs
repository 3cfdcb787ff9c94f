//! Tells the OpenCV wrapper whether ArUco is still a contrib module, as it was up to 4.6.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(contrib_aruco)");
    println!("cargo::rerun-if-env-changed=OPENCV_PKGCONFIG_NAME");
    println!("cargo::rerun-if-env-changed=PKG_CONFIG_PATH");
    // The same search as the `opencv` crate's. Installations that pkg-config does not know are recent ones.
    let names = std::env::var("OPENCV_PKGCONFIG_NAME").unwrap_or_else(|_| "opencv5 opencv4".to_owned());
    let found = names.split(' ').find_map(|name| pkg_config::Config::new().cargo_metadata(false).probe(name).ok());
    let version: Vec<u32> = found.iter().flat_map(|library| library.version.split('.')).flat_map(str::parse).collect();
    if matches!(version[..], [4, ..=6, ..]) {
        println!("cargo::rustc-cfg=contrib_aruco");
    }
}
