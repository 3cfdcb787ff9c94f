//! Small pictures of pieces, cut from the camera's and kept with the battle.

use std::collections::HashMap;
use std::error::Error;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use battle::{Battle, Whereabouts, files};
use egui::{ColorImage, Context, Image, TextureHandle, TextureOptions, Ui, Vec2};
use image::{DynamicImage, ImageFormat, RgbaImage, imageops};
use live::Picture;
use rules::{Piece, PieceId};
use tabletop::Inches;

/// The side of a portrait, in pixels.
const SIDE: u32 = 96;
/// From a minifig's feet to its chest.
const CHEST: Inches = Inches(0.7);
/// Half the ground that a figure's portrait shows.
const FIGURE_REACH: Inches = Inches(1.0);

/// The portraits that have been asked for.
#[derive(Default)]
pub(crate) struct Portraits {
    /// By file; none where there is no such file.
    textures: HashMap<PathBuf, Option<TextureHandle>>,
    /// The picture that portraits were last cut from, as it may be kept, by its serial number.
    colours: Option<(u64, RgbaImage)>,
}

impl Portraits {
    /// Shows a piece's portrait, if it has one or one can be cut from `picture`. Returns whether it did.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        battle: &Battle,
        picture: Option<&Picture>,
        piece: PieceId,
        side: f32,
    ) -> bool {
        let path = battle.folder().join(name(piece));
        let stored = || Some(texture(ui.ctx(), &image::open(file(battle.folder(), piece).ok()?).ok()?.to_rgba8()));
        let mut found = self.textures.entry(path.clone()).or_insert_with(stored).clone();
        if let (None, Some(picture), Whereabouts::Seen) = (&found, picture, battle.whereabouts(piece)) {
            found = battle.game().piece(piece).and_then(|piece| self.cut(picture, piece)).map(|portrait| {
                // A portrait that cannot be saved is only cut again next time.
                drop(save(battle.folder(), piece, &portrait));
                texture(ui.ctx(), &portrait)
            });
            self.textures.insert(path, found.clone());
        }
        let image = |texture: TextureHandle| Image::new((texture.id(), Vec2::splat(side))).corner_radius(6);
        found.map(|texture| ui.add(image(texture).alt_text("Portrait"))).is_some()
    }

    /// Discards a piece's portrait, so that another is cut when it is next seen.
    pub(crate) fn retake(&mut self, folder: &Path, piece: PieceId) {
        // One that cannot be discarded now is tried again when the next is saved.
        drop(file(folder, piece).and_then(|path| files::discard(&path)));
        self.textures.insert(folder.join(name(piece)), None);
    }

    fn cut(&mut self, picture: &Picture, piece: &Piece) -> Option<RgbaImage> {
        let (camera, feet) = (picture.camera.as_ref()?, piece.at()?);
        let middle = feet.at_height(feet.z + piece.footprint.map_or(CHEST, |hull| hull.height / 2.0));
        let reach = piece.footprint.map_or(FIGURE_REACH, |hull| hull.length.max(hull.width) * 0.6);
        let centre = camera.project(middle).filter(|&centre| picture.frame.size().contains(centre))?;
        let radius = (camera.pixels_per_inch(middle)? * reach.0).max(8.0);
        self.colours.take_if(|(serial, _)| *serial != picture.serial);
        if self.colours.is_none() {
            self.colours = Some((picture.serial, picture.kept()?.rgba()));
        }
        let (_, colours) = self.colours.as_ref()?;
        let side = ((2.0 * radius) as u32).min(colours.width()).min(colours.height());
        let start = |middle: f64, length: u32| ((middle - radius) as u32).min(length - side);
        let (left, top) = (start(centre.x, colours.width()), start(centre.y, colours.height()));
        let cut = DynamicImage::from(imageops::crop_imm(colours, left, top, side, side).to_image());
        Some(if side > SIDE { cut.thumbnail_exact(SIDE, SIDE) } else { cut }.into_rgba8())
    }
}

fn name(piece: PieceId) -> String {
    format!("portraits/{}.png", piece.0)
}

fn file(folder: &Path, piece: PieceId) -> Result<PathBuf, files::Error> {
    files::inside(folder, name(piece))
}

fn save(folder: &Path, piece: PieceId, portrait: &RgbaImage) -> Result<(), Box<dyn Error>> {
    let (path, mut png) = (file(folder, piece)?, Cursor::new(Vec::new()));
    portrait.write_to(&mut png, ImageFormat::Png)?;
    files::discard(&path)?;
    files::write(&path, png.get_ref())?;
    Ok(())
}

fn texture(context: &Context, portrait: &RgbaImage) -> TextureHandle {
    let size = [portrait.width() as usize, portrait.height() as usize];
    context.load_texture(
        "portrait",
        ColorImage::from_rgba_unmultiplied(size, portrait.as_raw()),
        TextureOptions::LINEAR,
    )
}
