//! An army file that parses survives being written down.
#![no_main]

use rules::Army;
use text::Document;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(army) = Document::decode("army", bytes).and_then(|document| Army::parse(&document)) else { return };
    let again = Army::parse(&Document::new("army", &army.to_toml())).unwrap();
    assert_eq!((again.rules, again.units.len()), (army.rules, army.units.len()));
});
