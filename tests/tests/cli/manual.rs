//! The manual, where it lists what the code has.

use std::path::Path;

#[test]
fn the_manual_lists_every_event() {
    let refusal = serde_json::from_str::<rules::Event>(r#"{"event":"?"}"#).unwrap_err().to_string();
    let events: Vec<&str> = refusal.split('`').skip(3).step_by(2).collect();
    let is_listed = |event: &&str| include_str!("../../../docs/events.md").contains(&format!("\n| `{event}` |"));
    assert!(events.contains(&"became") && events.iter().all(is_listed), "{events:?}");
}

#[test]
fn every_path_in_the_architecture_exists() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folders = ["", "vision/src", "rules/src", "rules/src/rulesets", "rules/src/rulesets/tome"];
    let page = include_str!("../../../docs/architecture.md").replace("```", "``");
    let paths = page.split('`').skip(1).step_by(2).filter(|code| code.contains('/') && *code != "name/");
    let (found, missing): (Vec<&str>, Vec<&str>) =
        paths.partition(|path| folders.iter().any(|folder| root.join(folder).join(path).exists()));
    assert!(found.len() > 30 && missing.is_empty(), "{missing:?}");
}
