//! The window's modules depend one way: `app` on the screens, and the screens on what they share.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// The paths in `code` by which the module at `module`, such as `["screens", "play", "bars"]`, reaches up or across.
fn forbidden_paths(module: &[&str], code: &str) -> Vec<String> {
    let own_screen = if module[0] == "screens" { module.get(1) } else { None };
    let code = code.split("#[cfg(test)]").next().unwrap();
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let is_forbidden = |path: &&str| {
        let names: Vec<&str> = path.split("::").collect();
        let ups = names.iter().take_while(|&&name| name == "super").count();
        let reaches_own_screen = names.starts_with(&["crate", "screens"]) && names.get(2) == own_screen;
        let names_upper_layer = names.contains(&"screens") || names.contains(&"app") && names.len() > 1;
        // `super` may not leave a screen, so that every path out of one is spelt from `crate`.
        let leaves_screen = own_screen.is_some() && ups > module.len() - 2;
        leaves_screen || names_upper_layer && !reaches_own_screen
    };
    let paths = lines.flat_map(|line| line.split(|letter: char| !(letter.is_alphanumeric() || "_:".contains(letter))));
    paths.filter(is_forbidden).map(str::to_owned).collect()
}

#[test]
fn no_screen_imports_another_and_nothing_shared_imports_a_screen() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = sources(&root);
    assert!(files.contains(&root.join("screens").join("play.rs")));
    for file in files {
        let relative = file.strip_prefix(&root).unwrap().with_extension("");
        let module: Vec<&str> = relative.iter().map(|name| name.to_str().unwrap()).collect();
        if !matches!(module[..], ["lib" | "app"]) {
            assert_eq!(forbidden_paths(&module, &fs::read_to_string(&file).unwrap()), [""; 0], "{}", file.display());
        }
    }
}

#[test]
fn each_way_of_reaching_a_screen_is_noticed() {
    let (bars, shell) = (["screens", "play", "bars"].as_slice(), ["shell"].as_slice());
    for (module, code, is_allowed) in [
        (bars, "use crate::screens::play::stage::Stage; use super::controls; use crate::route::Route;", true),
        (bars, "use crate::screens::home::Home;", false),
        (bars, "use crate::screens::{home, play};", false),
        (bars, "use crate::{screens::home, theme};", false),
        (bars, "let home = super::super::home::Home::new();", false),
        (bars, "use crate::app::Screen;", false),
        (shell, "use crate::screens::play::Play;", false),
        (shell, "use super::app::Screen;", false),
    ] {
        assert_eq!(forbidden_paths(module, code).is_empty(), is_allowed, "{code}");
    }
}
