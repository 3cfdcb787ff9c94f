//! Photographs of the table that are dropped on the window, pasted into it or browsed for.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Context, Event};
use live::{NewPhotograph, Session};

use crate::desktop::Desktop;
use crate::job::{Job, JobResult};
use crate::notices::Notices;

#[derive(Default)]
pub(crate) struct PhotographInbox {
    gathering: Vec<Job<Vec<NewPhotograph>>>,
}

impl PhotographInbox {
    /// Opens the system's dialog.
    pub(crate) fn browse(&mut self, context: &Context) {
        let dialog = Desktop::of(context).dialog.set_title("The next photo");
        self.gather(context, move || in_order(dialog.pick_files().unwrap_or_default()));
    }

    /// Takes these files, or the pictures in these folders.
    pub(crate) fn take(&mut self, context: &Context, paths: Vec<PathBuf>) {
        if !paths.is_empty() {
            self.gather(context, move || in_order(paths));
        }
    }

    /// Takes whatever has been dropped or pasted, and says whether any photograph has just been offered to `session`.
    pub(crate) fn poll(&mut self, context: &Context, session: &Session, notices: &mut Notices) -> bool {
        let dropped = context.input_mut(|input| std::mem::take(&mut input.raw.dropped_files));
        self.take(context, dropped.iter().map(|file| file.path().to_owned()).collect());
        let is_paste = |event: &&Event| matches!(event, Event::Paste(_) | Event::PasteImage(_));
        match context.input(|input| input.events.iter().find(is_paste).cloned()) {
            Some(Event::PasteImage(image)) => self.gather(context, move || {
                let (mut png, [width, height]) = (Cursor::new(Vec::new()), image.resolution().map(|side| side as u32));
                let (colours, format) = (image::ColorType::Rgba8, image::ImageFormat::Png);
                image::write_buffer_with_format(&mut png, image.as_raw(), width, height, colours, format)?;
                Ok(vec![NewPhotograph::Sent("The pasted photo".to_owned(), Arc::from(png.into_inner()))])
            }),
            Some(Event::Paste(text)) if !context.text_edit_focused() => {
                self.take(context, text.lines().map(crate::forms::typed_path).filter(|path| path.exists()).collect());
            }
            _ => {}
        }
        let offered: Vec<_> = self.gathering.iter_mut().filter_map(|job| job.finished(notices)).flatten().collect();
        self.gathering.retain(Job::is_running);
        offered.into_iter().map(|photograph| session.offer_photograph(photograph)).count() > 0
    }

    fn gather(&mut self, context: &Context, work: impl FnOnce() -> JobResult<Vec<NewPhotograph>> + Send + 'static) {
        self.gathering.push(Job::start(context, "Fetching photos", move |_| work()));
    }
}

fn in_order(mut paths: Vec<PathBuf>) -> JobResult<Vec<NewPhotograph>> {
    paths.sort();
    let mut pictures = Vec::new();
    for path in paths {
        pictures.extend(if path.is_dir() { vision::pictures_in(&path)? } else { vec![path] });
    }
    Ok(vision::in_order_taken(pictures).into_iter().map(NewPhotograph::File).collect())
}
