//! What a rig says of its sources' frames: which way round they are, and whether they show the table at rest.

use std::time::Duration;

use battle::{RigCamera, SourceKind};
use vision::{Frame, SourceSpec};

/// Pictures show pieces at rest; anything that moves must be watched.
pub fn source_kind(sources: &[SourceSpec]) -> SourceKind {
    if sources.iter().all(is_photographs) { SourceKind::Photograph } else { SourceKind::Video }
}

/// Whether a source is a picture or a folder of them.
fn is_photographs(source: &SourceSpec) -> bool {
    matches!(source, SourceSpec::File(path) if path.is_dir() || image::ImageFormat::from_path(path).is_ok())
}

/// The frame the right way round, at a time on the battle's clock.
pub(crate) fn upright(frame: &Frame, camera: &RigCamera, time: Duration) -> Frame {
    if camera.mirrored { frame.mirrored().at(time) } else { frame.at(time) }
}
