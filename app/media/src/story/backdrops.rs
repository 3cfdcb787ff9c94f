//! Fetches the picture for a backdrop, reading footage onward where it can and seeking where it must.

use std::time::Duration;

use calibration::Camera;
use vision::{Frame, Source};

use super::masker::Masker;
use super::tag_spots::TagSpots;
use super::{Backdrop, Recordings, Story};
use crate::mask::MaskedFrame;
use crate::paint::Planes;
use crate::projection::Projection;

/// Reading this far ahead is quicker than starting ffmpeg again.
const NEAR: Duration = Duration::from_secs(2);
/// A frame is due this long before its time: half a frame of the exported video.
const EARLY: Duration = Duration::from_micros(16_666);

/// The one way to the stored pictures, which therefore all pass its mask.
#[derive(Default)]
pub(crate) struct BackdropReader {
    asked: Option<Backdrop>,
    /// The picture as it is stored, and as it may be shown.
    frame: Option<Frame>,
    shown: Option<MaskedFrame>,
    /// Whether it was taken from where the log has the camera. One that is shown whole need not have been.
    is_placed: bool,
    /// Changes whenever `frame` does.
    serial: u64,
    masker: Masker,
    tags: TagSpots,
    reader: Option<Reader>,
}

struct Reader {
    source: Source,
    next: Option<Frame>,
}

impl BackdropReader {
    /// The picture, if there is one that can be read and may be shown, and a number that changes whenever it does.
    pub(crate) fn show(&mut self, story: &Story, backdrop: Backdrop) -> (Option<&MaskedFrame>, u64) {
        let before = self.serial;
        self.fetch(&story.recordings, backdrop);
        if self.serial != before {
            let masked = self.frame.as_ref().and_then(|frame| self.masker.mask(story, backdrop, frame));
            self.is_placed = masked.is_some();
            self.shown = match &self.frame {
                Some(frame) if story.recordings.is_whole => Some(MaskedFrame::whole(frame.clone())),
                _ => masked,
            };
            if self.frame.is_some() && self.shown.is_none() {
                story.recordings.note_withheld();
            }
        }
        (self.shown.as_ref(), self.serial)
    }

    /// The picture that was last shown, with its tags painted out if asked.
    pub(crate) fn planes(&mut self, story: &Story, backdrop: Backdrop, cover_tags: bool) -> Option<Planes> {
        let (shown, camera) = (self.shown.as_ref()?, self.camera(story, backdrop));
        let mut planes = shown.planes();
        if cover_tags {
            self.tags.retouching(story, backdrop, (shown, &planes), camera).apply(&mut planes);
        }
        Some(planes)
    }

    /// How the table appears in the picture that was last shown. Nothing is drawn on one that was not placed.
    pub(crate) fn projection(&self, story: &Story, backdrop: Backdrop) -> Projection {
        let size = self.shown.as_ref().map(MaskedFrame::size);
        Projection::new(story.game.settings().table, size, self.camera(story, backdrop))
    }

    /// The camera that took that picture, if it is known.
    pub(crate) fn camera<'a>(&self, story: &'a Story, backdrop: Backdrop) -> Option<&'a Camera> {
        if self.is_placed { story.recordings.camera(backdrop) } else { None }
    }

    /// Where footage breaks off early, its last frame stays.
    fn fetch(&mut self, recordings: &Recordings, backdrop: Backdrop) {
        match (self.asked.replace(backdrop), backdrop) {
            (Some(before), _) if before == backdrop => {}
            (Some(Backdrop::Footage(same, before)), Backdrop::Footage(take, time))
                if same == take && (before..before + NEAR).contains(&time) =>
            {
                self.read_to(recordings, take, time.saturating_sub(recordings.footage[take].start));
            }
            (_, Backdrop::Footage(take, time)) => {
                self.seek(recordings, take, time.saturating_sub(recordings.footage[take].start))
            }
            (_, Backdrop::Cleared(take, time, around)) => {
                self.seek(recordings, take, time.saturating_sub(recordings.footage[take].start));
                let stills = around.map(|index| Frame::read(&recordings.stills[index].path));
                if let (Some(frame), [Ok(before), Ok(after)]) = (&self.frame, stills)
                    && [before.size(), after.size()] == [frame.size(); 2]
                {
                    self.hold(Some(cleared(frame, &before, &after)));
                }
            }
            (_, Backdrop::Still(index)) => self.hold(Frame::read(&recordings.stills[index].path).ok()),
            (_, Backdrop::Map) => self.hold(None),
        }
    }

    fn hold(&mut self, frame: Option<Frame>) {
        self.frame = frame;
        self.reader = None;
        self.serial += 1;
    }

    fn seek(&mut self, recordings: &Recordings, take: usize, offset: Duration) {
        self.hold(None);
        // The frame that stands at `offset` began earlier: a little as a rule, but long ago if the camera stalled.
        for lead in [Duration::from_millis(200), Duration::from_secs(3), offset] {
            let Ok(mut source) = Source::open_at(&recordings.footage[take].path, offset.saturating_sub(lead)) else {
                return;
            };
            if let Ok(Some(first)) = source.next_frame() {
                let next = source.next_frame().ok().flatten();
                self.frame = Some(first);
                self.reader = Some(Reader { source, next });
                return self.read_to(recordings, take, offset);
            }
        }
    }

    fn read_to(&mut self, recordings: &Recordings, take: usize, offset: Duration) {
        let Some(reader) = &mut self.reader else { return };
        while let Some(frame) = reader.next.take_if(|next| next.time() <= offset + EARLY) {
            self.frame = Some(frame);
            self.serial += 1;
            let next = reader.source.next_frame();
            if next.is_err() || reader.source.damaged() > 0 {
                recordings.note_undecodable(take);
            }
            reader.next = next.ok().flatten();
        }
    }
}

/// The median of three pictures. Whatever had moved by the time of `frame` is in `after` too, and whatever had not is
/// in `before`. A hand is in neither, and is outvoted.
fn cleared(frame: &Frame, before: &Frame, after: &Frame) -> Frame {
    let mut picture = frame.rgba();
    for ((value, &before), &after) in picture.iter_mut().zip(before.rgba().iter()).zip(after.rgba().iter()) {
        *value = (*value).clamp(before.min(after), before.max(after));
    }
    Frame::from_rgba(picture, frame.time())
}
