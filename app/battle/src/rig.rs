//! The table and the cameras that watch it.

use calibration::{Camera, Lens, Table};
use serde::{Deserialize, Serialize};

/// Everything needed to start measuring.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rig {
    /// The table, its anchors and its tag sizes.
    pub table: Table,
    /// The cameras. The first is the one shown and recorded; with none, the battle is played on the map.
    pub cameras: Vec<RigCamera>,
}

/// One source of pictures.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RigCamera {
    /// A picture, a folder, a video, a stream's address or a webcam, as the command line takes it.
    pub source: String,
    /// Its lens, if it has been calibrated.
    pub lens: Option<Lens>,
    /// Whether its pictures arrive mirrored and must be flipped back.
    pub mirrored: bool,
    /// Where it is, if that was found from clicked corners and not from anchors.
    pub fixed: Option<Camera>,
}
