//! Names the family of a picture's tags, when it is not the one that was looked for.

use std::collections::BTreeSet;

use calibration::Family;

use crate::Frame;
use crate::detect::detect_until;
use crate::grey::Picture;

/// The fewest different ids that name a family. Codes of fewer than six cells a side are met by chance among bricks.
fn fewest_ids(family: Family) -> usize {
    if family.cells() >= 6 { 1 } else { 3 }
}

/// The family of which `frame` holds more tags than of the `expected` one. It takes a search for each, so it is for
/// when the expected tags are not found.
pub fn other_family(frame: &Frame, expected: Family) -> Option<Family> {
    let _stage = tracing::debug_span!("try other families").entered();
    let ids = |family| -> BTreeSet<u16> {
        detect_until(Picture::of(frame), family, |_| true).iter().map(|tag| tag.id.0).collect()
    };
    // OpenCV's smaller dictionaries are the starts of its largest.
    let is_largest = |family: &Family| !matches!(family, Family::Aruco { count: ..1000, .. });
    let others = Family::all().filter(|&family| is_largest(&family) && family != expected);
    let found = others.map(|family| (family, ids(family))).filter(|(family, ids)| ids.len() >= fewest_ids(*family));
    let (largest, found) = found.max_by_key(|(family, ids)| (ids.len(), family.cells()))?;
    if found.len() <= ids(expected).len() {
        return None;
    }
    let Family::Aruco { cells, .. } = largest else { return Some(largest) };
    let holds_all = |family: &Family| found.iter().all(|&id| id < family.count());
    Family::all().filter(|family| matches!(family, Family::Aruco { cells: own, .. } if *own == cells)).find(holds_all)
}
