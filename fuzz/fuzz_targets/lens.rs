//! A lens file that parses survives being written down, and can be used.
#![no_main]

use calibration::{Lens, PictureSize, Pixel};
use text::Document;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(lens) = Document::decode("lens", bytes).and_then(|document| Lens::parse(&document)) else { return };
    assert_eq!(Lens::parse(&Document::new("lens", &lens.to_yaml())).as_ref(), Ok(&lens));
    let fitted = lens.fitted_to(PictureSize { width: 1280, height: 720 }).unwrap_or(lens);
    assert!(fitted.ray(Pixel { x: 0.0, y: 0.0 }).into_iter().flatten().all(f64::is_finite));
});
