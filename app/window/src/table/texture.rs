//! Frames as textures, converted away from the window's thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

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
    is_ready: Arc<AtomicBool>,
    /// Dropping this ends the thread.
    frames: mpsc::Sender<Frame>,
}

impl FrameTexture {
    /// Starts converting `frame`, unless it has the `serial` of the last one.
    pub(crate) fn update(&mut self, context: &Context, frame: &Frame, serial: u64) {
        if self.serial.replace(serial) != Some(serial) {
            let worker = self.worker.get_or_insert_with(|| Worker::start(context));
            // Without a thread there is no picture, and the overlay still shows.
            let _ = worker.frames.send(frame.clone());
        }
    }

    /// The texture, once a frame has been converted.
    pub(crate) fn id(&self) -> Option<TextureId> {
        let worker = self.worker.as_ref()?;
        worker.is_ready.load(Ordering::Acquire).then(|| worker.texture.id())
    }
}

impl Worker {
    fn start(context: &Context) -> Self {
        let texture = context.load_texture("frame", ColorImage::filled([1, 1], Color32::BLACK), TextureOptions::LINEAR);
        let (frames, queue) = mpsc::channel();
        let is_ready = Arc::new(AtomicBool::new(false));
        let (context, mut target, ready) = (context.clone(), texture.clone(), Arc::clone(&is_ready));
        let _ = std::thread::Builder::new().name("texture".to_owned()).spawn(move || {
            for oldest in &queue {
                let frame = queue.try_iter().last().unwrap_or(oldest);
                target.set(convert(&frame, context.input(|input| input.max_texture_side)), TextureOptions::LINEAR);
                ready.store(true, Ordering::Release);
                context.request_repaint();
            }
        });
        Self { texture, is_ready, frames }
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
