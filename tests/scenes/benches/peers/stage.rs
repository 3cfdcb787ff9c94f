//! A ray-traced scene, and the two ways of measuring it.

use std::path::PathBuf;

use brikscope_scenes::{Marker, Truth};
use calibration::{Camera, Lens, Table, Tag, survey};
use serde::Deserialize;
use tabletop::{Inches, Point};
use vision::{Frame, Report, Tracker};

pub(crate) struct Stage {
    pub(crate) folder: PathBuf,
    pub(crate) truth: Truth,
    pub(crate) table: Table,
    pub(crate) lens: Lens,
}

impl Stage {
    pub(crate) fn open(name: &str) -> Option<Self> {
        let folder = brikscope_scenes::ray_traced(name)?;
        let (table, lens) =
            (Table::read(&folder.join("table.toml")).unwrap(), Lens::read(&folder.join("lens.yml")).unwrap());
        Some(Self { truth: Truth::read(&folder).unwrap(), table, lens, folder })
    }

    pub(crate) fn frame(&self) -> Frame {
        Frame::read(&self.folder.join("frame.jpg")).unwrap()
    }

    pub(crate) fn tracker(&self, with_lens: bool) -> Tracker {
        Tracker::new(self.table.clone(), vec![with_lens.then(|| self.lens.clone())])
    }

    /// One tracker for this scene and another view of it.
    pub(crate) fn tracker_with(&self, other: &Self) -> Tracker {
        Tracker::new(self.table.clone(), vec![Some(self.lens.clone()), Some(other.lens.clone())])
    }

    /// The camera that the general detectors share, so that they differ only in the pieces' corners.
    pub(crate) fn camera(&self, frame: &Frame) -> Camera {
        let tags = vision::detect(frame, self.table.family());
        survey(&self.table, &tags, frame.size(), Some(&self.lens)).unwrap().cameras()[0].camera()
    }

    /// The camera that a still was rendered with. In a living room, a general detector may read too few anchors for
    /// one.
    pub(crate) fn true_camera(&self) -> Camera {
        #[derive(Deserialize)]
        struct File {
            camera: Pose,
        }
        #[derive(Deserialize)]
        struct Pose {
            rotation: [[f64; 3]; 3],
            position_in: [f64; 3],
        }
        let file: File = serde_json::from_slice(&std::fs::read(self.folder.join("truth.json")).unwrap()).unwrap();
        let Pose { rotation, position_in: [x, y, z] } = file.camera;
        Camera::new(self.lens.clone(), rotation, Point::new(x, y, z))
    }

    /// A general detector's tags as markers, each with its height from its apparent size.
    pub(crate) fn measure(&self, tags: &[Tag], camera: &Camera) -> Vec<Marker> {
        let pieces = tags.iter().filter(|tag| self.table.anchor(tag.id).is_none());
        pieces.filter_map(|tag| self.by_size(camera, tag)).collect()
    }

    fn by_size(&self, camera: &Camera, tag: &Tag) -> Option<Marker> {
        let [a, b, c, d] = tag.corners.map(|corner| camera.locate(corner, Inches::ZERO));
        let (a, b, c, d) = (a?, b?, c?, d?);
        let apparent = (a.distance(c).0 * b.distance(d).0 / 2.0).sqrt();
        let at = camera.position().towards(a.towards(c, 0.5), Inches::from(self.table.tag_size(tag.id)?).0 / apparent);
        let heading = c.towards(d, 0.5).heading_to(a.towards(b, 0.5)).0;
        Some(Marker { id: tag.id.0, x: at.x.0, y: at.y.0, z: at.z.0, heading, error: f64::NAN, seen: true })
    }
}

pub(crate) fn markers(report: &Report) -> Vec<Marker> {
    report.sightings.iter().map(Marker::from).collect()
}
