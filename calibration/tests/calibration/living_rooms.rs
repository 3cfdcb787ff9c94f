//! Surveys of random tables by random cameras, from corners that are made up here. No lens is one that the bundle
//! models.

use std::f64::consts::{PI, TAU};

use brikscope_calibration::{
    Camera, CornerGaussian, Height, MeasuredTag, PictureSize, Pixel, Quad, Surveyor, Table, TagPose, View,
};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tabletop::{Degrees, Inches, Point, Pose, TableSize, TagId};

const SIZE: PictureSize = PictureSize::new(1920, 1080);
/// The standard deviation of a corner, in pixels.
const NOISE: f64 = 0.06;

struct Room {
    table: Table,
    camera: Camera,
    /// How strongly the lens magnifies part of the way to the picture's corners, and how much like a fisheye it is.
    wave: f64,
    fisheye: f64,
    random: ChaCha8Rng,
}

impl Room {
    fn new(seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let size = TableSize {
            width: Inches(random.random_range(36.0..72.0)),
            depth: Inches(random.random_range(30.0..44.0)),
        };
        let is_wide = random.random_bool(0.2);
        let focal =
            SIZE.diagonal() * if is_wide { random.random_range(0.42..0.6) } else { random.random_range(0.6..1.1) };
        let (tilt, way) = (random.random_range(0.02..1.0_f64), -PI / 2.0 + random.random_range(-0.4..0.4));
        let distance = focal * (size.width.0 / 1700.0).max(size.depth.0 / 950.0) * random.random_range(0.95..1.2);
        let from = size.centre().stepped(Degrees::from_radians(way), Inches(distance * tilt.sin()));
        let camera = Camera::looking_at(from.at_height(Inches(distance * tilt.cos())), size.centre(), focal, SIZE);
        let (wave, fisheye) =
            (random.random_range(-0.004..0.012), if is_wide { random.random_range(0.5..1.0) } else { 0.05 });
        Self { table: Table::standard(size), camera, wave, fisheye, random }
    }

    fn normal(&mut self) -> f64 {
        (0..3).map(|_| self.random.random_range(-1.0..1.0)).sum()
    }

    fn project(&self, point: Point) -> Option<Pixel> {
        let ([x, y, z], focal) = (self.camera.to_camera_frame(point), self.camera.lens().focal()[0]);
        let tangent = x.hypot(y) / z;
        let radius = focal * (self.fisheye * tangent).atan() / self.fisheye;
        let radius = radius * (1.0 + self.wave * (PI * (2.0 * radius / SIZE.diagonal()).powf(1.7)).sin());
        let pixel = Pixel::new(975.0 + radius * x / x.hypot(y), 528.0 + radius * y / x.hypot(y));
        (z > 0.0 && SIZE.contains(pixel)).then_some(pixel)
    }

    /// A tag at `at`, turned any way, whose corners are lifted by about `curl` of its side.
    fn seen(&mut self, id: TagId, at: Point, curl: f64) -> Option<MeasuredTag> {
        let side = Inches::from(self.table.tag_size(id)?);
        let pose = TagPose::level(Pose { at, heading: Degrees::from_radians(self.random.random_range(0.0..TAU)) });
        let [a, b, c, d] = pose.corners(side).map(|corner| {
            let lift = side * (curl * self.normal().abs());
            let pixel = self.project(corner.at_height(corner.z + lift))?;
            Some(Pixel::new(pixel.x + NOISE * self.normal(), pixel.y + NOISE * self.normal()))
        });
        Some(MeasuredTag { id, corners: CornerGaussian::isotropic(Quad::new([a?, b?, c?, d?]), NOISE) })
    }
}

/// How one survey did.
struct Outcome {
    /// The 95th percentile of the error in a range between two pieces, given their heights.
    range: f64,
    /// How many pieces were placed within their error, with nothing known of their heights, and of how many.
    covered: usize,
    pieces: usize,
}

/// `None` if too few anchors are in view.
fn surveyed(seed: u64) -> Option<Outcome> {
    let mut room = Room::new(seed);
    let (table, is_careless) = (room.table.clone(), seed % 2 == 1);
    let (slip, curl) = if is_careless { (0.45, 0.02) } else { (0.01, 0.0) };
    let mut tags = Vec::new();
    for anchor in table.anchors() {
        let at = Point::new(anchor.pose.at.x.0 + slip * room.normal(), anchor.pose.at.y.0 + slip * room.normal(), 0.0);
        if room.random.random_bool(0.85) {
            tags.extend(room.seen(anchor.id, at, curl));
        }
    }
    if tags.len() < 4 {
        return None;
    }
    let mut pieces = Vec::new();
    for id in (10..room.random.random_range(20..50)).map(TagId) {
        let [x, y] = [table.size().width, table.size().depth].map(|side| side.0 * room.random.random_range(0.1..0.9));
        let z = [0.26, 0.26, 0.26, 0.38, room.random.random_range(1.0..5.0)][usize::from(id.0) % 5];
        pieces.extend(room.seen(id, Point::new(x, y, z), curl).map(|tag| (tag, Point::new(x, y, z))));
    }
    tags.extend(pieces.iter().map(|(tag, _)| tag.clone()));

    let surveyor = Surveyor::new(&table);
    let first = surveyor.resect(&tags, SIZE, None).unwrap_or_else(|why| panic!("room {seed}: {why}"));
    let survey = surveyor.survey(&[View { camera: &first.cameras()[0], tags: &tags }]).unwrap();
    assert_eq!(surveyor.check(&survey.cameras()[0].camera(), &tags), Ok(()), "room {seed}");
    let located: Vec<_> =
        pieces.iter().map(|(tag, at)| (survey.locate(tag.id, &[(0, &tag.corners)]).unwrap(), *at)).collect();
    let covered =
        located.iter().filter(|(it, at)| it.pose.at().distance(*at).0 < it.error().0.hypot(it.doubt.0)).count();
    let places: Vec<_> =
        located.iter().map(|(it, at)| (it.with_height(Height { mean: at.z.0, sigma: 0.0 }).pose.at(), *at)).collect();
    let misses = places.iter().flat_map(|a| places.iter().map(|b| (a.0.distance(b.0) - a.1.distance(b.1)).0.abs()));
    let mut misses: Vec<f64> = misses.collect();
    misses.sort_by(f64::total_cmp);
    Some(Outcome { range: misses[misses.len() * 95 / 100], covered, pieces: pieces.len() })
}

#[test]
fn any_camera_over_any_table_gives_true_ranges_and_honest_errors() {
    let outcomes: Vec<Outcome> = (0..60).filter_map(surveyed).collect();
    let mut ranges: Vec<f64> = outcomes.iter().map(|outcome| outcome.range).collect();
    ranges.sort_by(f64::total_cmp);
    let covered = outcomes.iter().map(|it| it.covered).sum::<usize>() as f64
        / outcomes.iter().map(|it| it.pieces).sum::<usize>() as f64;
    assert!(outcomes.len() > 40 && covered > 0.95, "{covered}");
    assert!(ranges[ranges.len() / 2] < 0.1 && ranges[ranges.len() * 9 / 10] < 0.25, "{ranges:.2?}");
}
