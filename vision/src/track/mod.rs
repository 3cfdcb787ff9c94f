//! Follows tagged pieces on a table, frame by frame.

mod report;

use std::collections::BTreeMap;

use calibration::{Camera, Lens, Table, Tag, survey};
use tabletop::{Inches, Point, Pose, Presence, Sighting, TagId};

pub use self::report::{Expectations, Report, Warning};
use crate::{Frame, detect, looks_mirrored};

/// Turns frames from the cameras over one table into sightings of its pieces.
#[derive(Debug)]
pub struct Tracker {
    table: Table,
    lenses: Vec<Option<Lens>>,
    cameras: Vec<Option<Camera>>,
    expectations: Expectations,
    pieces: BTreeMap<TagId, Sighting>,
}

impl Tracker {
    /// A tracker with one camera for each of `lenses`. A lens that is `None` is worked out from the anchors.
    pub fn new(table: Table, lenses: Vec<Option<Lens>>) -> Self {
        let cameras = vec![None; lenses.len()];
        Self { table, lenses, cameras, expectations: Expectations::default(), pieces: BTreeMap::new() }
    }

    /// Says which ids are in play and which levels exist.
    pub fn expect(&mut self, expectations: Expectations) {
        self.expectations = expectations;
    }

    /// Places a camera by hand, for a table without anchors.
    pub fn fix_camera(&mut self, index: usize, camera: Camera) {
        if let Some(slot) = self.cameras.get_mut(index) {
            *slot = Some(camera);
        }
    }

    /// Takes the next frame from each camera, in the order of the lenses.
    pub fn track(&mut self, frames: &[Frame]) -> Report {
        let mut warnings = Vec::new();
        self.pieces.values_mut().for_each(|piece| piece.presence = Presence::Remembered);
        for (index, ((frame, lens), camera)) in frames.iter().zip(&self.lenses).zip(&mut self.cameras).enumerate() {
            let tags = detect(frame, self.table.family());
            if camera.is_none() {
                match survey(&self.table, &tags, frame.size(), lens.as_ref()) {
                    Ok(found) => *camera = Some(found.camera),
                    Err(_) if looks_mirrored(frame, &self.table) => warnings.push(Warning::Mirrored { camera: index }),
                    Err(error) => warnings.push(Warning::NoTable { camera: index, why: error.to_string() }),
                }
            }
            let sightings = tags.iter().filter_map(|tag| locate(&self.table, camera.as_ref()?, tag));
            self.pieces.extend(sightings.map(|sighting| (sighting.id, sighting)));
        }
        Report {
            sightings: self.pieces.values().copied().collect(),
            warnings,
            cameras: self.cameras.clone(),
            still: true,
        }
    }
}

/// Places a level tag by its apparent size.
fn locate(table: &Table, camera: &Camera, tag: &Tag) -> Option<Sighting> {
    let size = Inches::from(table.tag_size(tag.id).filter(|_| table.anchor(tag.id).is_none())?);
    let flat: Vec<Point> = tag.corners.iter().map(|&at| camera.locate(at, Inches::ZERO)).collect::<Option<_>>()?;
    let side = (0..4).map(|i| flat[i].distance(flat[(i + 1) % 4]).0).sum::<f64>() / 4.0;
    let at = camera.locate(tag.centre(), (camera.position().z * (1.0 - size.0 / side)).max(Inches::ZERO))?;
    let heading = flat[3].towards(flat[2], 0.5).heading_to(flat[0].towards(flat[1], 0.5));
    let error = at.distance(camera.position()) / tag.shortest_side();
    Some(Sighting { id: tag.id, pose: Pose { at, heading }, error, presence: Presence::Seen })
}
