//! The patterns of each tag family.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use calibration::Family;
use tabletop::TagId;

use crate::cv;
use crate::pattern::{CellGrid, TagCells};

/// OpenCV, which holds the patterns, could not draw those of a family.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("OpenCV cannot draw the {family} tags ({cause}); choose another family, or install OpenCV again")]
pub struct CodebookError {
    family: Family,
    cause: String,
}

/// Every code of one family. In a code, bit `row * n + column` is set where the upright tag's data cell is white.
pub(crate) struct Codebook {
    pub(crate) family: Family,
    /// By id.
    pub(crate) codes: Vec<u64>,
}

impl Codebook {
    /// The codebook of `family`, made on first use.
    pub(crate) fn of(family: Family) -> Result<&'static Self, CodebookError> {
        static BOOKS: LazyLock<Mutex<HashMap<Family, Result<&Codebook, CodebookError>>>> =
            LazyLock::new(Mutex::default);
        let mut books = BOOKS.lock().unwrap_or_else(PoisonError::into_inner);
        books.entry(family).or_insert_with(|| Ok(Box::leak(Box::new(Self::new(family)?)))).clone()
    }

    fn new(family: Family) -> Result<Self, CodebookError> {
        let n = family.cells();
        // OpenCV holds the AprilTag families upside down.
        let upside_down = matches!(family, Family::Tag36h11 | Family::Tag25h9 | Family::Tag16h5);
        let code = |drawn: &Vec<u8>| {
            let white = (0..n * n).filter(|bit| drawn[(bit / n + 1) * (n + 2) + bit % n + 1] > u8::MAX / 2);
            white.map(|bit| 1 << if upside_down { n * n - 1 - bit } else { bit }).sum()
        };
        let drawn = cv::draw_tags(family).map_err(|error| CodebookError { family, cause: error.message })?;
        Ok(Self { family, codes: drawn.iter().map(code).collect() })
    }

    /// The cells of one tag.
    pub(crate) fn cells(&self, id: TagId) -> Option<TagCells> {
        Some(TagCells { grid: CellGrid { data: self.family.cells() }, code: *self.codes.get(usize::from(id.0))? })
    }
}

/// Whether the patterns of `family` can be had. If not, [`tag_cells`] and [`detect`](fn@crate::detect) give nothing.
pub fn check_family(family: Family) -> Result<(), CodebookError> {
    Codebook::of(family).map(|_| ())
}

/// The pattern of a tag, or `None` if `family` has no such id.
pub fn tag_cells(family: Family, id: TagId) -> Option<TagCells> {
    Codebook::of(family).ok()?.cells(id)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn data_rows(family: Family, id: u16) -> Vec<String> {
        let cells = tag_cells(family, TagId(id)).unwrap();
        let inside = 2..cells.side() - 2;
        inside
            .clone()
            .map(|row| inside.clone().map(|column| if cells.is_white(column, row) { '.' } else { '#' }).collect())
            .collect()
    }

    /// The rows are those that libapriltag's `apriltag_to_image` draws.
    #[test]
    fn apriltags_stand_as_the_apriltag_project_draws_them() {
        assert_eq!(data_rows(Family::Tag36h11, 0), ["..#.#.", "#...#.", "#..###", ".#.###", "#.#..#", "###.##",]);
        assert_eq!(data_rows(Family::Tag25h9, 0), [".#.#.", "#.#..", ".##.#", ".....", ".###.",]);
        assert_eq!(data_rows(Family::Tag16h5, 0), ["##.#", "##..", "###.", ".#..",]);
    }

    #[test]
    fn a_family_that_cannot_be_drawn_is_named_by_the_tracker() {
        let family = Family::Aruco { cells: 4, count: 2000 };
        let standard = calibration::Table::standard(tabletop::TableSize::default());
        let table = calibration::Table::new(family, standard.size(), standard.anchors().to_vec(), Vec::new()).unwrap();
        let warnings = crate::Tracker::new(table, vec![None]).track(&[]).warnings;
        assert!(warnings[0].to_string().contains("cannot draw the aruco-4x4-2000 tags"), "{warnings:?}");
    }

    #[test]
    fn every_family_has_all_its_tags_and_no_more() {
        for family in Family::all() {
            assert!(tag_cells(family, TagId(family.count() - 1)).is_some(), "{family}");
            assert_eq!(tag_cells(family, TagId(family.count())), None, "{family}");
        }
    }
}
