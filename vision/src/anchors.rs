//! Reads the anchors of a table that has yet to be measured.

use calibration::{Assumed, Table, Tag};

use crate::Frame;
use crate::grey::Picture;
use crate::guided::{TagSet, UnplacedReader};

/// The anchors of `table` in a frame, wherever they lie. They are read and measured as the tracker does it, which bears
/// more blur, curl and glare than [`detect`](crate::detect).
pub fn read_anchors(frame: &Frame, table: &Table) -> Vec<Tag> {
    let _stage = tracing::debug_span!("read anchors").entered();
    let tag_set = TagSet::new(table.clone(), &Assumed::default(), None);
    let reader = UnplacedReader { picture: Picture::of(frame), tag_set: &tag_set };
    let mut anchors = reader.detect_wanting(Some(table.anchors().len()));
    anchors.retain(|tag| tag_set.is_anchor(tag.id));
    let fitted = reader.measure(&anchors, &reader.learn_optics(&anchors));
    fitted.iter().map(|tag| Tag { id: tag.id, corners: tag.fit.quad.corners() }).collect()
}
