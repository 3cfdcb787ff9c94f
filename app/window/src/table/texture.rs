//! Frames as textures, converted away from the window's thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use egui::{Color32, ColorImage, Context, TextureHandle, TextureId, TextureOptions};
use vision::Frame;

/// A texture that follows a series of frames. When they come too fast, the newest wins.
#[derive(Default)]
pub(crate) struct FrameTexture {
    serial: Option<u64>,
    worker: Option<Worker>,
}

struct Worker {
    texture: TextureHandle,
    inbox: Arc<Inbox>,
    /// Dropping this ends the thread.
    wake: mpsc::Sender<()>,
}

#[derive(Default)]
struct Inbox {
    frame: Mutex<Option<Frame>>,
    ready: AtomicBool,
}

impl FrameTexture {
    /// Starts converting `frame`, unless it has the `serial` of the last one.
    pub(crate) fn update(&mut self, context: &Context, frame: &Frame, serial: u64) {
        if self.serial.replace(serial) != Some(serial) {
            let worker = self.worker.get_or_insert_with(|| Worker::start(context));
            *worker.inbox.frame.lock().unwrap_or_else(PoisonError::into_inner) = Some(frame.clone());
            // Without a thread there is no picture, and the overlay still shows.
            let _ = worker.wake.send(());
        }
    }

    /// The texture, once a frame has been converted.
    pub(crate) fn id(&self) -> Option<TextureId> {
        let worker = self.worker.as_ref()?;
        worker.inbox.ready.load(Ordering::Acquire).then(|| worker.texture.id())
    }
}

impl Worker {
    fn start(context: &Context) -> Self {
        let texture = context.load_texture("frame", ColorImage::filled([1, 1], Color32::BLACK), TextureOptions::LINEAR);
        let (inbox, (wake, woken)) = (Arc::new(Inbox::default()), mpsc::channel());
        let (context, mut target, shared) = (context.clone(), texture.clone(), Arc::clone(&inbox));
        let _ = std::thread::Builder::new().name("texture".to_owned()).spawn(move || {
            for () in woken {
                let Some(frame) = shared.frame.lock().unwrap_or_else(PoisonError::into_inner).take() else { continue };
                target.set(convert(&frame, context.input(|input| input.max_texture_side)), TextureOptions::LINEAR);
                shared.ready.store(true, Ordering::Release);
                context.request_repaint();
            }
        });
        Self { texture, inbox, wake }
    }
}

fn convert(frame: &Frame, longest_side: usize) -> ColorImage {
    let mut picture = frame.rgba();
    let excess = (picture.width().max(picture.height()) as usize).div_ceil(longest_side.max(1)) as u32;
    if excess > 1 {
        let (width, height) = ((picture.width() / excess).max(1), (picture.height() / excess).max(1));
        picture = image::imageops::thumbnail(&picture, width, height);
    }
    ColorImage::from_rgba_premultiplied([picture.width() as usize, picture.height() as usize], picture.as_raw())
}
