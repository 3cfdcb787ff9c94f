//! The size of a table whose anchors were laid as the printed sheets say.

use nalgebra::{Matrix3, Matrix3x2, RowVector2, Vector3};
use tabletop::{Inches, TableSize};

use super::{Scale, SurveyError};
use crate::{Lens, PictureSize, Table, Tag};

/// How far from the standard pattern anchors may lie, as a share of the table's diagonal. It allows for laying by eye.
const OUT_OF_PLACE: f64 = 0.015;
/// Sides that are both within this share of whole inches are taken to be whole, as the picture can tell no better.
const NEARLY_WHOLE: f64 = 0.004;

impl Table {
    /// The table that the anchors among `tags` mark out, going by their printed size. `self` is a
    /// [standard](Self::standard) table of any size.
    ///
    /// Anchors in the standard pattern give a standard table, which has anchor 0 at its near left wherever the camera
    /// is, and a place for those that are hidden. Any others give what [`discover`](Self::discover) does.
    pub fn measured(&self, tags: &[Tag], size: PictureSize, lens: Option<&Lens>) -> Result<Self, SurveyError> {
        let found = self.discover(tags, size, lens, Scale::AsPrinted)?;
        match self.size_stretched_to(&found) {
            Some(size) => Ok(Self::standard(nearly_whole(size)).with_markers(self.markers().to_vec())?),
            None => Ok(found),
        }
    }

    /// The size at which this table's pattern of anchors is that of `found`, if there is one.
    fn size_stretched_to(&self, found: &Self) -> Option<TableSize> {
        let pairs = found.anchors().iter().map(|anchor| {
            let (laid, at) = (self.anchor(anchor.id)?.pose.at, anchor.pose.at);
            Some((Vector3::new(laid.x.0, laid.y.0, 1.0), RowVector2::new(at.x.0, at.y.0)))
        });
        let pairs: Vec<_> = pairs.collect::<Option<_>>()?;
        // The affine map from the pattern to the found places, by least squares.
        let normal: Matrix3<f64> = pairs.iter().map(|(laid, _)| laid * laid.transpose()).sum();
        let map = normal.cholesky()?.solve(&pairs.iter().map(|(laid, at)| laid * at).sum::<Matrix3x2<f64>>());
        let margins = 2.0 * self.anchors().first()?.pose.at.x.0;
        let across = map.row(0) * (self.size().width.0 - margins);
        let away = map.row(1) * (self.size().depth.0 - margins);
        let tolerance = OUT_OF_PLACE * (across + away).norm();
        let is_rectangle =
            across.dot(&away).abs() / across.norm() < tolerance && across.transpose().perp(&away.transpose()) > 0.0;
        let is_in_place = pairs.iter().all(|(laid, at)| (laid.transpose() * map - at).norm() < tolerance);
        let size = TableSize { width: Inches(across.norm() + margins), depth: Inches(away.norm() + margins) };
        (is_rectangle && is_in_place).then_some(size)
    }
}

fn nearly_whole(size: TableSize) -> TableSize {
    let sides = [size.width, size.depth];
    let are_whole = sides.iter().all(|side| (side.0.round() / side.0 - 1.0).abs() < NEARLY_WHOLE);
    let [width, depth] = sides.map(|side| if are_whole { Inches(side.0.round()) } else { side.rounded() });
    TableSize { width, depth }
}
