//! The patterns of each tag family.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use calibration::Family;
use tabletop::TagId;

use crate::cells::{Grid, TagCells};
use crate::cv;

/// Every code of one family. In a code, bit `row * n + column` is set where the upright tag's data cell is white.
pub(crate) struct Codebook {
    family: Family,
    codes: Vec<u64>,
}

impl Codebook {
    /// The codebook of `family`, made on first use.
    pub(crate) fn of(family: Family) -> &'static Self {
        static BOOKS: LazyLock<Mutex<HashMap<Family, &'static Codebook>>> = LazyLock::new(Mutex::default);
        let mut books = BOOKS.lock().unwrap_or_else(PoisonError::into_inner);
        books.entry(family).or_insert_with(|| Box::leak(Box::new(Self::new(family))))
    }

    fn new(family: Family) -> Self {
        let n = family.cells();
        // OpenCV holds the AprilTag families upside down.
        let upside_down = matches!(family, Family::Tag36h11 | Family::Tag25h9 | Family::Tag16h5);
        let code = |drawn: &Vec<u8>| {
            let white = (0..n * n).filter(|bit| drawn[(bit / n + 1) * (n + 2) + bit % n + 1] > 127);
            white.map(|bit| 1 << if upside_down { n * n - 1 - bit } else { bit }).sum()
        };
        // Only a size that OpenCV has no dictionary for fails to draw, and such a family has no tags.
        Self { family, codes: cv::draw_tags(family).unwrap_or_default().iter().map(code).collect() }
    }

    /// The codes, by id.
    pub(crate) fn codes(&self) -> &[u64] {
        &self.codes
    }

    pub(crate) fn family(&self) -> Family {
        self.family
    }

    /// The cells of one tag.
    pub(crate) fn cells(&self, id: TagId) -> Option<TagCells> {
        Some(TagCells { grid: Grid { data: self.family.cells() }, code: *self.codes.get(usize::from(id.0))? })
    }
}

/// The pattern of a tag, or `None` if `family` has no such id.
pub fn tag_cells(family: Family, id: TagId) -> Option<TagCells> {
    Codebook::of(family).cells(id)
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
    fn every_family_has_all_its_tags_and_no_more() {
        for family in Family::all() {
            assert!(tag_cells(family, TagId(family.count() - 1)).is_some(), "{family}");
            assert_eq!(tag_cells(family, TagId(family.count())), None, "{family}");
        }
    }
}
