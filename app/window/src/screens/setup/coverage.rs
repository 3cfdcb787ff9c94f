//! Where on the table a figure's tag will read, and the one thing most worth mending.

use calibration::{Camera, Family, Legibility};
use tabletop::{Inches, Millimetres, Outline, Point, TableSize};
use vision::{Frame, Light, Lighting};

/// The table is judged in this many patches across and deep.
const GRID: (usize, usize) = (16, 12);
/// A fault on a smaller share of the table than this is not worth an instruction.
const NOTICEABLE: f64 = 0.03;

/// How a patch fares, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grade {
    OutOfView,
    TooSmall,
    Glare,
    Dark,
    Marginal,
    Good,
}

impl Grade {
    fn instruction(self) -> &'static str {
        match self {
            Self::OutOfView => "Part of the table is out of the picture: turn the camera or move it back.",
            Self::TooSmall => "Tags are too small to read in the red area: move closer, or print larger tags.",
            Self::Glare => "Glare in the red area: move the lamp or the camera a little to one side.",
            Self::Dark => "Too dark in the amber area: switch on another light.",
            Self::Marginal => "In the amber area tags read only when nothing hides them: move closer if you can.",
            Self::Good => "Tags will read all over the table.",
        }
    }
}

/// A grade for every patch of a table.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Coverage {
    table: TableSize,
    grades: Vec<Grade>,
}

impl Coverage {
    /// Judges a tag of side `tag` by its size in the picture and by the light in `frame`.
    pub(super) fn judge(frame: &Frame, camera: &Camera, table: TableSize, tag: Millimetres, family: Family) -> Self {
        let lighting = Lighting::of(frame);
        let grade = |patch| {
            let middle = spot(table, patch, 0.5, 0.5);
            match (camera.legibility(middle, tag, family), camera.project(middle).map(|pixel| lighting.at(pixel))) {
                (Legibility::OutOfView, _) => Grade::OutOfView,
                (Legibility::Hopeless, _) => Grade::TooSmall,
                (_, Some(Light::Glare)) => Grade::Glare,
                (_, Some(Light::Dark)) => Grade::Dark,
                (Legibility::Marginal, _) => Grade::Marginal,
                (Legibility::Good, _) => Grade::Good,
            }
        };
        Self { table, grades: (0..GRID.0 * GRID.1).map(grade).collect() }
    }

    /// What two cameras cover between them.
    pub(super) fn with(mut self, other: &Self) -> Self {
        self.grades.iter_mut().zip(&other.grades).for_each(|(own, other)| *own = (*own).max(*other));
        self
    }

    pub(super) fn patches(&self) -> impl Iterator<Item = (Outline, Grade)> {
        let outline = |patch| Outline::rectangle(spot(self.table, patch, 0.0, 0.0), spot(self.table, patch, 1.0, 1.0));
        self.grades.iter().enumerate().map(move |(patch, &grade)| (outline(patch), grade))
    }

    /// The share of the table that has this grade.
    pub(super) fn share(&self, grade: Grade) -> f64 {
        self.grades.iter().filter(|&&other| other == grade).count() as f64 / self.grades.len() as f64
    }

    /// The worst fault that covers a noticeable part of the table, and what to do about it.
    pub(super) fn instruction(&self) -> (Grade, &'static str) {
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
    use calibration::PictureSize;
    use tabletop::Degrees;

    use super::*;

    const SIZE: PictureSize = PictureSize::new(960, 540);

    /// The coverage of a picture whose left and right halves are so bright.
    fn coverage(left: u8, right: u8, tag: f64) -> Coverage {
        let luma = (0..SIZE.area()).map(|at| if at % 960 < 480 { left } else { right }).collect();
        let frame = Frame::from_luma(SIZE, luma, std::time::Duration::ZERO);
        let camera = Camera::framing(TableSize::default(), SIZE, Degrees(0.0));
        Coverage::judge(&frame, &camera, TableSize::default(), Millimetres(tag), Family::Tag36h11)
    }

    #[test]
    fn the_worst_fault_gets_the_one_instruction() {
        assert_eq!(coverage(128, 128, 50.0).instruction().0, Grade::Good);
        assert_eq!(coverage(20, 128, 50.0).instruction().0, Grade::Dark);
        assert_eq!(coverage(20, 255, 50.0).instruction().0, Grade::Glare);
        assert_eq!(coverage(20, 255, 12.0).instruction().0, Grade::TooSmall);
    }

    #[test]
    fn a_second_camera_makes_up_for_the_first() {
        let (glare_left, glare_right) = (coverage(255, 128, 50.0), coverage(128, 255, 50.0));
        assert_eq!(glare_left.share(Grade::Glare), 0.5);
        assert_eq!(glare_left.with(&glare_right).share(Grade::Good), 1.0);
    }
}
