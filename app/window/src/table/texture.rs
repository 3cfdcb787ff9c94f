//! Frames as textures, converted away from the window's thread.

use std::sync::{Arc, Mutex, PoisonError, mpsc};

use battle::Battle;
use calibration::{Camera, PictureSize};
use egui::{ColorImage, Context, TextureHandle, TextureId, TextureOptions};
use image::RgbaImage;
use media::{MaskedFrame, TagCover};
use vision::Frame;

/// A frame to show.
#[derive(Clone, Copy)]
pub(crate) enum Pixels<'a> {
    Whole(&'a Frame),
    /// For others than the host to see.
    Masked(&'a MaskedFrame),
}

impl<'a> From<&'a Frame> for Pixels<'a> {
    fn from(frame: &'a Frame) -> Self {
        Self::Whole(frame)
    }
}

impl Pixels<'_> {
    pub(super) fn size(self) -> PictureSize {
        match self {
            Self::Whole(frame) => frame.size(),
            Self::Masked(frame) => frame.size(),
        }
    }

    fn owned(self) -> MaskedFrame {
        match self {
            Self::Whole(frame) => MaskedFrame::whole(frame.clone()),
            Self::Masked(frame) => frame.clone(),
        }
    }
}

/// A texture that follows a series of frames. When they come too fast, the newest wins.
#[derive(Default)]
pub(crate) struct FrameTexture {
    /// The serial number of the last frame, and the revision of the battle whose tags were painted out of it.
    sent: Option<(u64, Option<u64>)>,
    covered: Option<Arc<Battle>>,
    worker: Option<Worker>,
}

/// A frame's texture, and the camera that took it.
type Converted = (TextureHandle, Option<Camera>);

struct Worker {
    /// Each frame has a texture of its own, so that it is never drawn with the camera of another.
    latest: Arc<Mutex<Option<Converted>>>,
    /// Dropping this ends the thread.
    frames: mpsc::Sender<(MaskedFrame, Option<Camera>, Option<Arc<Battle>>)>,
}

impl FrameTexture {
    /// Starts converting `frame`, unless it has the `serial` of the last one.
    pub(crate) fn update(&mut self, context: &Context, frame: &Frame, serial: u64) {
        self.update_with(context, frame.into(), serial, None);
    }

    /// The same, for a frame that was taken by `camera`.
    pub(super) fn update_with(&mut self, context: &Context, frame: Pixels<'_>, serial: u64, camera: Option<&Camera>) {
        let key = (serial, self.covered.as_ref().map(|battle| battle.revision()));
        if self.sent.replace(key) != Some(key) {
            let worker = self.worker.get_or_insert_with(|| Worker::start(context));
            // Without a thread there is no picture, and the overlay still shows.
            let _ = worker.frames.send((frame.owned(), camera.cloned(), self.covered.clone()));
        }
    }

    pub(super) fn cover_tags(&mut self, battle: Option<&Arc<Battle>>) {
        self.covered = battle.cloned();
    }

    /// The texture, once a frame has been converted.
    pub(crate) fn id(&self) -> Option<TextureId> {
        self.latest().map(|(id, _)| id)
    }

    /// The same, and the camera that took that frame.
    pub(super) fn latest(&self) -> Option<(TextureId, Option<Camera>)> {
        let latest = self.worker.as_ref()?.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.as_ref().map(|(texture, camera)| (texture.id(), camera.clone()))
    }
}

impl Worker {
    fn start(context: &Context) -> Self {
        let (frames, queue) = mpsc::channel();
        let worker = Self { latest: Arc::default(), frames };
        let (context, latest) = (context.clone(), Arc::clone(&worker.latest));
        let _ = std::thread::Builder::new().name("texture".to_owned()).spawn(move || {
            let mut cover = TagCover::default();
            for oldest in &queue {
                let (frame, camera, battle) = queue.try_iter().last().unwrap_or(oldest);
                let picture = match camera.as_ref().zip(battle) {
                    Some((camera, battle)) => cover.rgba(&frame, camera, &battle),
                    None => frame.rgba(),
                };
                let picture = convert(picture, context.input(|input| input.max_texture_side));
                let texture = context.load_texture("frame", picture, TextureOptions::LINEAR);
                *latest.lock().unwrap_or_else(PoisonError::into_inner) = Some((texture, camera));
                context.request_repaint_of(egui::ViewportId::ROOT);
            }
        });
        worker
    }
}

fn convert(mut picture: RgbaImage, longest_side: usize) -> ColorImage {
    let excess = (picture.width().max(picture.height()) as usize).div_ceil(longest_side.max(1)) as u32;
    if excess > 1 {
        let (width, height) = ((picture.width() / excess).max(1), (picture.height() / excess).max(1));
        picture = image::imageops::thumbnail(&picture, width, height);
    }
    ColorImage::from_rgba_premultiplied([picture.width() as usize, picture.height() as usize], picture.as_raw())
}
