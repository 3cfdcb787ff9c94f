//! Plain figures and arms, drawn in colour as strings of shaded beads over a scene's picture.

use std::time::Duration;

use calibration::Camera;
use image::Rgba;
use tabletop::{Degrees, Inches, MINIFIG_HEIGHT, Point};
use vision::Frame;

use crate::Scene;

/// The distance from one bead to the next, as a share of their radius.
const BEAD_STEP: f64 = 0.25;
/// The brightness of a bead's rim, as a share of its middle's.
const RIM: f64 = 0.55;
/// What the scene's greys are multiplied by, which makes its table a cloth.
const CLOTH: [f64; 3] = [0.75, 1.0, 0.85];

/// A round bar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rod {
    /// The middles of its ends.
    pub ends: [Point; 2],
    /// Half its thickness.
    pub radius: Inches,
    /// Red, green and blue.
    pub colour: [u8; 3],
}

impl Rod {
    /// An arm that reaches in over the near edge of the table, to a hand that is over `spot`.
    pub fn arm(spot: Point) -> Self {
        let ends = [Point { y: Inches(-12.0), ..spot }, spot].map(|end| end.at_height(Inches(2.5)));
        Self { ends, radius: Inches(1.5), colour: [215, 160, 130] }
    }
}

/// A minifig with no tag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figurine {
    /// Where it stands.
    pub feet: Point,
    /// The colour of its torso.
    pub colour: [u8; 3],
    /// The way that it has fallen, if it has.
    pub fallen: Option<Degrees>,
}

impl Figurine {
    /// A torso's colour.
    pub const RED: [u8; 3] = [200, 30, 25];
    /// Another.
    pub const BLUE: [u8; 3] = [25, 70, 200];

    /// One that stands on the table.
    pub fn new(x: f64, y: f64, colour: [u8; 3]) -> Self {
        Self { feet: Point::new(x, y, 0.0), colour, fallen: None }
    }

    /// Its legs, torso and head.
    fn rods(&self) -> [Rod; 3] {
        let along = |share: f64| match self.fallen {
            None => self.feet.at_height(self.feet.z + MINIFIG_HEIGHT * share),
            Some(towards) => self.feet.stepped(towards, MINIFIG_HEIGHT * share).at_height(self.feet.z + Inches(0.2)),
        };
        [([0.1, 0.3], 0.27, [40, 40, 45]), ([0.45, 0.62], 0.33, self.colour), ([0.85, 0.87], 0.21, [240, 200, 40])]
            .map(|(shares, radius, colour)| Rod { ends: shares.map(along), radius: Inches(radius), colour })
    }
}

/// A scene with figures on it. Change any field and render again.
#[derive(Clone, Debug)]
pub struct Diorama {
    /// The table, any tags, and the camera.
    pub scene: Scene,
    /// The figures.
    pub figurines: Vec<Figurine>,
    /// Arms, walls and loose things.
    pub rods: Vec<Rod>,
}

impl Diorama {
    /// `figurines` in a `scene`.
    pub fn new(scene: Scene, figurines: Vec<Figurine>) -> Self {
        Self { scene, figurines, rods: Vec::new() }
    }

    /// The picture that the camera takes.
    pub fn render(&self) -> Frame {
        let (camera, mut picture) = (&self.scene.camera, self.scene.render().rgba());
        for Rgba(channels) in picture.pixels_mut() {
            channels.iter_mut().zip(CLOTH).for_each(|(channel, tint)| *channel = (f64::from(*channel) * tint) as u8);
        }
        let rods = self.figurines.iter().flat_map(Figurine::rods).chain(self.rods.iter().copied());
        let mut beads: Vec<(Point, Rod)> = rods.flat_map(beads).collect();
        beads.sort_by(|a, b| range(camera, b.0).total_cmp(&range(camera, a.0)));
        for (middle, Rod { radius, colour, .. }) in beads {
            let Some(centre) = camera.project(middle) else { continue };
            let reach = radius.0 * camera.lens().focal()[0] / range(camera, middle);
            let span = |at: f64, count: u32| ((at - reach) as u32).min(count)..((at + reach + 2.0) as u32).min(count);
            for (x, y) in
                span(centre.y, picture.height()).flat_map(|y| span(centre.x, camera.size().width).map(move |x| (x, y)))
            {
                let out = (f64::from(x) - centre.x).hypot(f64::from(y) - centre.y);
                let (cover, shade) =
                    ((reach - out + 0.5).clamp(0.0, 1.0), 1.0 - (1.0 - RIM) * (out / reach).min(1.0).powi(4));
                for (channel, own) in picture.get_pixel_mut(x, y).0.iter_mut().zip(colour) {
                    *channel = (f64::from(*channel) * (1.0 - cover) + f64::from(own) * shade * cover) as u8;
                }
            }
        }
        Frame::from_rgba(picture, Duration::ZERO)
    }
}

fn range(camera: &Camera, point: Point) -> f64 {
    camera.to_camera_frame(point)[2]
}

fn beads(rod: Rod) -> impl Iterator<Item = (Point, Rod)> {
    let [from, to] = rod.ends;
    let steps = (from.distance(to).0 / (rod.radius.0 * BEAD_STEP)).ceil().max(1.0) as u32;
    (0..=steps).map(move |step| (from.towards(to, f64::from(step) / f64::from(steps)), rod))
}
