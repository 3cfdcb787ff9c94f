//! The crate's layers depend one way.
#![allow(clippy::unwrap_used, reason = "a failed step should fail its test")]

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up.
const LAYERS: [&str; 5] = ["model", "kit", "rulesets", "referee", "files"];

/// The source files of a module, each with how deep it lies below the crate's root. Tests may use any layer.
fn sources(module: &Path, depth: usize) -> Vec<(PathBuf, usize)> {
    let mut found = vec![(module.with_extension("rs"), depth)];
    for entry in fs::read_dir(module).into_iter().flatten() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("tests.rs") {
            found.extend(sources(&path.with_extension(""), depth + 1));
        }
    }
    found
}

/// The paths in `code` that start from the crate's root and lead anywhere but into an `allowed` layer.
fn strays(code: &str, depth: usize, allowed: &[&str]) -> Vec<String> {
    let product = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = product.lines().filter(|line| !line.trim_start().starts_with("//"));
    let is_stray = |line: &&str| {
        let line = line.replace(&"super::".repeat(depth), "crate::");
        let mut roots = line.split("crate::").skip(1).filter_map(|path| path.split([':', ';']).next());
        roots.any(|root| !allowed.contains(&root))
    };
    lines.filter(is_stray).map(str::to_owned).collect()
}

#[test]
fn a_layer_imports_only_those_below_it_and_names_them() {
    for (height, layer) in LAYERS.iter().enumerate() {
        let files = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer), 1);
        assert!(files.len() > 1, "{layer} has no modules");
        for (file, depth) in files {
            let code = fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
            assert_eq!(strays(&code, depth, &LAYERS[..=height]), [""; 0], "{}", file.display());
        }
    }
}

#[test]
fn an_import_from_above_or_through_the_root_is_found() {
    let code =
        "use crate::model::Game;\nuse crate::referee::Referee;\nuse crate::Game;\nuse super::super::files::Step;";
    assert_eq!(strays(code, 2, &LAYERS[..2]), code.lines().skip(1).collect::<Vec<_>>());
}
