//! Where on the table a figure's tag will read, and the one thing most worth mending.

use calibration::Legibility;
use tabletop::{Inches, Outline, Point, TableSize};
use vision::{Fault, Inspection, Placed};

/// The table is judged in this many patches across and deep.
const GRID: (usize, usize) = (16, 12);
/// A fault on a smaller share of the table than this is not worth an instruction.
const NOTICEABLE: f64 = 0.03;

/// How a patch fares, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// It is not in the picture.
    OutOfView,
    /// A tag there has too few pixels.
    TooSmall,
    /// A fault of the picture costs tags there.
    Spoilt(Fault),
    /// It has too little light.
    Dark,
    /// A tag there reads only when nothing hides it.
    Marginal,
    /// A tag there will read.
    Good,
}

impl Grade {
    fn instruction(self) -> String {
        String::from(match self {
            Self::OutOfView => "Part of the table is out of the picture: turn the camera or move it back.",
            Self::TooSmall => "Tags are too small to read in the red area: move closer, or print larger tags.",
            Self::Spoilt(fault) => return format!("In the amber area, {fault}."),
            Self::Dark => "Too dark in the amber area: switch on another light.",
            Self::Marginal => "In the amber area tags read only when nothing hides them: move closer if you can.",
            Self::Good => "Tags will read all over the table.",
        })
    }
}

/// A grade for every patch of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Coverage {
    table: TableSize,
    grades: Vec<Grade>,
}

impl Coverage {
    /// Judges the table's smallest tag by its size in the picture, and by the faults that the tracker has found.
    /// `None` if the picture was not placed.
    pub(crate) fn of(inspection: &Inspection) -> Option<Self> {
        let (Placed { camera, clarity, faults, .. }, table) = (inspection.placed.as_ref()?, &inspection.table);
        let grade = |patch| {
            let [middle, corner] = [0.5, 0.0].map(|share| spot(table.size(), patch, share, share));
            let (Some(pixel), Some(corner)) = (camera.project(middle), camera.project(corner)) else {
                return Grade::OutOfView;
            };
            let fault = clarity.fault_near(pixel, pixel.distance(corner));
            match (camera.legibility(middle, table.smallest_tag(), table.family()), fault) {
                (Legibility::OutOfView, _) => Grade::OutOfView,
                (Legibility::Hopeless, _) => Grade::TooSmall,
                (_, Some(fault)) if faults.iter().any(|(found, _)| *found == fault) => Grade::Spoilt(fault),
                _ if clarity.is_dark(pixel) => Grade::Dark,
                (Legibility::Marginal, _) => Grade::Marginal,
                (Legibility::Good, _) => Grade::Good,
            }
        };
        Some(Self { table: table.size(), grades: (0..GRID.0 * GRID.1).map(grade).collect() })
    }

    /// What two cameras cover between them.
    pub fn with(mut self, other: &Self) -> Self {
        self.grades.iter_mut().zip(&other.grades).for_each(|(own, other)| *own = (*own).max(*other));
        self
    }

    /// Each patch, with its grade.
    pub fn patches(&self) -> impl Iterator<Item = (Outline, Grade)> {
        let outline = |patch| Outline::rectangle(spot(self.table, patch, 0.0, 0.0), spot(self.table, patch, 1.0, 1.0));
        self.grades.iter().enumerate().map(move |(patch, &grade)| (outline(patch), grade))
    }

    /// The share of the table that has this grade.
    pub fn share(&self, grade: Grade) -> f64 {
        self.grades.iter().filter(|&&other| other == grade).count() as f64 / self.grades.len() as f64
    }

    /// The worst fault that covers a noticeable part of the table, and what to do about it.
    pub fn instruction(&self) -> (Grade, String) {
        let noticeable = self.grades.iter().copied().filter(|&grade| self.share(grade) >= NOTICEABLE);
        let worst = noticeable.min().unwrap_or(Grade::Good);
        (worst, worst.instruction())
    }
}

/// The point at shares `across` and `deep` of a patch.
fn spot(table: TableSize, patch: usize, across: f64, deep: f64) -> Point {
    let x = table.width * (((patch % GRID.0) as f64 + across) / GRID.0 as f64);
    let y = table.depth * (((patch / GRID.0) as f64 + deep) / GRID.1 as f64);
    Point { x, y, z: Inches::ZERO }
}

#[cfg(test)]
mod tests {
    use calibration::{Camera, MarkerRange, PictureSize, Table};
    use tabletop::{Degrees, Millimetres};
    use vision::{Frame, Tracker};

    use super::*;

    const SIZE: PictureSize = PictureSize::new(960, 540);

    /// The coverage of a picture whose left and right halves are so bright.
    fn coverage(left: u8, right: u8, tag: f64) -> Coverage {
        let luma = (0..SIZE.area()).map(|at| if at % 960 < 480 { left } else { right }).collect();
        let frame = Frame::from_luma(SIZE, luma, std::time::Duration::ZERO);
        let table = Table::standard(TableSize::default());
        let markers = table.markers().iter().map(|&range| MarkerRange { size: Millimetres(tag), ..range });
        let mut tracker = Tracker::new(table.with_markers(markers.collect()).unwrap(), vec![None]);
        tracker.fix_camera(0, Camera::framing(table.size(), SIZE, Degrees(0.0)));
        let report = tracker.track(std::slice::from_ref(&frame));
        Coverage::of(&tracker.inspect(0, &frame, &report)).unwrap()
    }

    #[test]
    fn the_worst_fault_gets_the_one_instruction() {
        assert_eq!(coverage(128, 128, 50.0).instruction().0, Grade::Good);
        assert_eq!(coverage(20, 128, 50.0).instruction().0, Grade::Dark);
        assert_eq!(coverage(20, 128, 12.0).instruction().0, Grade::TooSmall);
    }

    #[test]
    fn a_second_camera_makes_up_for_the_first() {
        let (dark_left, dark_right) = (coverage(20, 128, 50.0), coverage(128, 20, 50.0));
        assert!(dark_left.share(Grade::Dark) > 0.4);
        assert_eq!(dark_left.with(&dark_right).share(Grade::Good), 1.0);
    }
}
