//! Every dependency, on every system, must be one that a program under MIT or Apache-2.0 may be shipped with.

use std::process::Command;

use serde_json::Value;
use spdx::{Expression, Licensee, ParseMode};

/// Permissive licences, those of the fonts in egui, and MPL-2.0, which binds only the dependency's own files.
const ALLOWED: [&str; 14] = [
    "0BSD",
    "Apache-2.0",
    "Apache-2.0 WITH LLVM-exception",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "ISC",
    "MIT",
    "MPL-2.0",
    "OFL-1.1",
    "Ubuntu-font-1.0",
    "Unicode-3.0",
    "Zlib",
];

fn is_allowed(licence: &str) -> bool {
    let allowed = ALLOWED.map(|name| Licensee::parse(name).unwrap());
    Expression::parse_mode(licence, ParseMode::LAX)
        .is_ok_and(|expression| expression.evaluate(|term| allowed.iter().any(|licensee| licensee.satisfies(term))))
}

#[test]
fn a_licence_passes_only_if_some_choice_within_it_is_allowed() {
    assert!(is_allowed("MIT OR GPL-3.0-only") && is_allowed("MIT/Apache-2.0"));
    assert!(!is_allowed("MIT AND GPL-3.0-only") && !is_allowed("AGPL-3.0-or-later") && !is_allowed(""));
}

#[test]
fn every_dependency_has_an_allowed_licence() {
    let arguments = ["metadata", "--format-version", "1", "--locked", "--all-features"];
    let output = Command::new(env!("CARGO")).args(arguments).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let refused: Vec<String> = packages
        .iter()
        .filter(|package| !is_allowed(package["license"].as_str().unwrap_or_default()))
        .map(|package| format!("{}: {}", package["name"], package["license"]))
        .collect();
    assert!(packages.len() > 100 && refused.is_empty(), "{refused:#?}");
}
