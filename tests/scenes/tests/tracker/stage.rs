//! A small table and a tracker that films it.

use std::time::Duration;

use brikscope_scenes::{Cover, Piece, Scene};
use calibration::{Camera, PictureSize, Pixel, Table};
use tabletop::{Degrees, Inches, Outline, Point, Pose, Sighting, TableSize, TagId};
use vision::{Frame, Report, Tracker};

const BASE: f64 = 0.26;

pub(crate) fn pose(x: f64, y: f64, heading: f64) -> Pose {
    Pose { at: Point::new(x, y, BASE), heading: Degrees(heading) }
}

/// An empty 30 by 22 in table, on which a figure's tag is about 27 pixels across.
pub(crate) fn bare() -> Scene {
    let size = TableSize { width: Inches(30.0), depth: Inches(22.0) };
    Scene::new(Table::standard(size), Camera::framing(size, PictureSize::new(1024, 720), Degrees(20.0)))
}

/// Eight figures in two ranks, with ids 10, 21, 32 and so on.
pub(crate) fn squad() -> Scene {
    let mut scene = bare();
    for index in 0..8 {
        let (file, rank) = (f64::from(index % 4), f64::from(index / 4));
        scene.place(TagId(10 + 11 * index), pose(8.0 + 4.5 * file, 8.0 + 6.0 * rank, 47.0 * f64::from(index)));
    }
    scene
}

/// A bar just above the table from `start` to `end`.
pub(crate) fn bar(start: Point, end: Point, width: f64, brightness: f64) -> Cover {
    Cover { outline: Outline::strip(start.at_height(start.z + Inches(0.02)), end, Inches(width)), brightness }
}

/// A sleeve from the near edge of the table to just past `to`.
pub(crate) fn arm(to: Point) -> Cover {
    bar(Point { y: Inches(-3.0), ..to }, Point { y: to.y + Inches(1.5), ..to }, 3.2, 0.4)
}

pub(crate) fn sighting(report: &Report, id: TagId) -> Sighting {
    *report.sightings.iter().find(|sighting| sighting.id == id).unwrap()
}

pub(crate) fn poses(report: &Report) -> Vec<Pose> {
    report.sightings.iter().map(|sighting| sighting.pose).collect()
}

#[track_caller]
pub(crate) fn assert_placed(report: &Report, piece: &Piece) {
    let Sighting { pose, error, bias, .. } = sighting(report, piece.id);
    assert!(
        pose.at.distance(piece.pose.at) <= error - bias && error - bias < Inches(0.5),
        "{pose:?} within {error:.2} for {piece:?}"
    );
    assert!(pose.heading.away_from(piece.pose.heading) < Degrees(2.0), "{pose:?} for {piece:?}");
}

/// A tracker that is shown thirty frames a second.
pub(crate) struct Film {
    pub(crate) tracker: Tracker,
    frames: u32,
}

impl Film {
    /// With the scene's own lens.
    pub(crate) fn of(scene: &Scene) -> Self {
        Self::with(Tracker::new(scene.table.clone(), vec![Some(scene.camera.lens().clone())]))
    }

    pub(crate) fn with(tracker: Tracker) -> Self {
        Self { tracker, frames: 0 }
    }

    pub(crate) fn show(&mut self, frames: &[Frame]) -> Report {
        let time = Duration::from_secs(self.frames.into()) / 30;
        self.frames += 1;
        self.tracker.track(&frames.iter().map(|frame| frame.at(time)).collect::<Vec<_>>())
    }

    /// Shows a scene for `count` frames, with noise that changes from each to the next.
    pub(crate) fn run(&mut self, scene: &Scene, count: usize) -> Vec<Report> {
        let mut scene = scene.clone();
        let render = |seed| {
            scene.optics.seed = u64::from(self.frames) + seed as u64;
            scene.render()
        };
        let frames: Vec<Frame> = (0..count.min(3)).map(render).collect();
        frames.iter().cycle().take(count).map(|frame| self.show(std::slice::from_ref(frame))).collect()
    }

    /// The report once a scene has stood for half a second.
    pub(crate) fn settle(&mut self, scene: &Scene) -> Report {
        self.run(scene, 15).pop().unwrap()
    }
}

/// The report on one picture.
pub(crate) fn glance(scene: &Scene) -> Report {
    Film::of(scene).show(&[scene.render()])
}

/// The frame with each grey multiplied by the `light` at its pixel.
pub(crate) fn lit(frame: &Frame, light: impl Fn(Pixel) -> f64) -> Frame {
    let (size, width) = (frame.size(), frame.size().width as usize);
    let pixel = |index: usize| Pixel::new((index % width) as f64, (index / width) as f64);
    let greys = frame.luma().iter().enumerate().map(|(index, &grey)| (f64::from(grey) * light(pixel(index))) as u8);
    Frame::from_luma(size, greys.collect(), frame.time())
}
