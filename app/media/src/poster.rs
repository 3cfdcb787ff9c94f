//! One small picture that stands for a battle.

use battle::Battle;
use battle::overlay::{Colour, LabelLayout};
use calibration::PictureSize;
use image::RgbaImage;

use crate::Error;
use crate::mask::MaskedFrame;
use crate::paint::{Framing, Painter};
use crate::story::{Backdrop, BackdropReader, Recordings, Story};

/// The battle's last still, or with none its map.
pub fn poster(battle: &Battle, size: PictureSize) -> Result<RgbaImage, Error> {
    let story = Story::new(battle, Recordings::of_stills(battle))?;
    let (backdrop, mut reader) = (
        story.recordings.stills.len().checked_sub(1).map_or(Backdrop::Map, Backdrop::Still),
        BackdropReader::default(),
    );
    let bounds = reader.show(&story, backdrop).0.and_then(MaskedFrame::bounds);
    let projection = reader.projection(&story, backdrop).cropped(bounds);
    let framing = Framing::around(projection.extent(), size);
    if let Some(planes) = reader.planes(&story, backdrop, false) {
        return projection.picture(&planes, framing);
    }
    let (mut painter, mut picture) =
        (Painter::default(), RgbaImage::from_pixel(size.width, size.height, Colour::INK.0.into()));
    let mut overlay = story.table_overlay(&story.game, false);
    let drawing =
        projection.draw(overlay.without_labels(), framing, framing.bounds(), &painter, &mut LabelLayout::default());
    painter.paint(&drawing, &mut picture);
    Ok(picture)
}
