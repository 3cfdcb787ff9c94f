//! The table and the cameras that watch it.

use calibration::{Assumed, Camera, Lens, Table};
use serde::{Deserialize, Serialize};
use tabletop::Inches;

use crate::SourceKey;

/// Everything needed to start measuring.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rig {
    /// The table, its anchors and its tag sizes.
    pub table: Table,
    /// The cameras. The first is the one shown and recorded; with none, the battle is played on the map.
    pub cameras: Vec<RigCamera>,
    /// The table's sizes that nobody has stated, and that no picture has settled yet.
    #[serde(default, skip_serializing_if = "Assumed::is_nothing")]
    pub assumed: Assumed,
}

impl Rig {
    /// A rig whose every size is stated.
    pub fn new(table: Table, cameras: Vec<RigCamera>) -> Self {
        Self { table, cameras, assumed: Assumed::default() }
    }
}

/// One source of pictures.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RigCamera {
    /// A picture, a folder, a video, a stream or a webcam. The player's settings have it as the command line takes it.
    /// A log has the name of a file in the battle's folder, or else a name that gives nothing private away.
    pub source: String,
    /// Where the computer that set the source up keeps the rest of its address or path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<SourceKey>,
    /// Its lens, if it has been calibrated.
    pub lens: Option<Lens>,
    /// Whether its pictures arrive mirrored and must be flipped back.
    pub mirrored: bool,
    /// Where it is, if that was found from clicked corners and not from anchors.
    pub fixed: Option<Camera>,
    /// How far out the table's depth may be, if that was judged from those corners and not measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth_error: Option<Inches>,
}
