//! Small pictures of pieces, cut from the camera's and kept with the battle.

use std::collections::HashMap;
use std::error::Error;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, OnceLock};

use battle::{Battle, Whereabouts, files};
use egui::{ColorImage, Context, Image, TextureHandle, TextureOptions, Ui, Vec2};
use image::{ImageFormat, RgbaImage};
use live::Picture;
use rules::{Piece, PieceId};

type FileWork = Box<dyn FnOnce() + Send>;

/// The open battle's portraits, as far as they have been asked for.
#[derive(Default)]
pub(crate) struct Portraits {
    /// Each is unset while its file is being read, and none if there is no such file.
    textures: HashMap<PieceId, Arc<OnceLock<Option<TextureHandle>>>>,
    /// The picture that portraits were last cut from, as it may be kept, by its serial number and camera.
    colours: Option<((u64, usize), RgbaImage)>,
    /// The thread that reads and writes their files, in the order asked.
    worker: Option<Sender<FileWork>>,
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
        match self.textures.get(&piece).map(|slot| slot.get()) {
            Some(Some(Some(texture))) => {
                ui.add(Image::new((texture.id(), Vec2::splat(side))).corner_radius(6).alt_text("Portrait"));
                return true;
            }
            Some(Some(None)) if battle.whereabouts(piece) == Whereabouts::Seen => {
                let seen = picture.zip(battle.game().piece(piece));
                if let Some(portrait) = seen.and_then(|(picture, piece)| self.cut(battle, picture, piece)) {
                    self.textures.insert(piece, Arc::new(Some(texture(ui.ctx(), &portrait)).into()));
                    // A portrait that cannot be saved is only cut again next time.
                    self.with_file(battle.folder(), piece, move |path| _ = save(path, &portrait));
                    return self.show(ui, battle, None, piece, side);
                }
            }
            Some(_) => {}
            None => {
                let slot = Arc::clone(self.textures.entry(piece).or_default());
                let context = ui.ctx().clone();
                self.with_file(battle.folder(), piece, move |path| {
                    let stored = path.ok().and_then(|path| image::open(path).ok());
                    slot.get_or_init(|| stored.map(|stored| texture(&context, &stored.to_rgba8())));
                    context.request_repaint();
                });
            }
        }
        false
    }

    /// Discards a piece's portrait, so that another is cut when it is next seen.
    pub(crate) fn retake(&mut self, folder: &Path, piece: PieceId) {
        // One that cannot be discarded now is tried again when the next is saved.
        self.with_file(folder, piece, |path| _ = path.and_then(|path| files::discard(&path)));
        self.textures.insert(piece, Arc::new(None.into()));
    }

    fn with_file(
        &mut self,
        folder: &Path,
        piece: PieceId,
        work: impl FnOnce(Result<PathBuf, files::Error>) + Send + 'static,
    ) {
        let worker = self.worker.get_or_insert_with(|| {
            let (worker, queue) = mpsc::channel::<FileWork>();
            std::thread::spawn(move || queue.into_iter().for_each(|work| work()));
            worker
        });
        let folder = folder.to_owned();
        // Without the thread, pieces only go without their portraits.
        let _ = worker.send(Box::new(move || work(media::portrait_path(&folder, piece))));
    }

    fn cut(&mut self, battle: &Battle, picture: &Picture, piece: &Piece) -> Option<RgbaImage> {
        let other = battle.tags().binding(piece.id).and_then(|binding| picture.other_view_of(binding.tag));
        let camera = other.map(|view| &view.camera).or(picture.camera.as_ref())?;
        let key = (picture.serial, other.map_or(0, |view| view.index));
        self.colours.take_if(|(kept, _)| *kept != key);
        if self.colours.is_none() {
            self.colours = Some((key, other.map_or_else(|| picture.kept(), |view| view.table_only(battle))?.rgba()));
        }
        media::cut_portrait(&self.colours.as_ref()?.1, camera, piece)
    }
}

fn save(path: Result<PathBuf, files::Error>, portrait: &RgbaImage) -> Result<(), Box<dyn Error>> {
    let path = path?;
    let mut png = Cursor::new(Vec::new());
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
