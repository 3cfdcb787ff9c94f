//! A table file that parses survives being written down.
#![no_main]

use calibration::Table;
use text::Document;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(table) = Document::decode("table", bytes).and_then(|document| Table::parse(&document)) else { return };
    assert_eq!(Table::parse(&Document::new("table", &table.to_toml())), Ok(table));
});
