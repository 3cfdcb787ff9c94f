//! Where a tag lies in a picture.

pub(crate) use calibration::{CornerVector, Quad, TAG_CORNERS, Warp};
