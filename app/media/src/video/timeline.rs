//! A video's timeline.

use std::ops::Range;
use std::time::Duration;

use battle::overlay::Overlay;
use tabletop::Point;

use crate::story::{Backdrop, Happening, Story};

/// An action changes the score and the rings when its outcome appears, not when its shot is fired.
const SUSPENSE: Duration = Duration::from_millis(550);
pub(super) const TURN_CARD: Duration = Duration::from_millis(1800);
/// How long the final score lies over footage that runs on.
const SCORE_CARD: Duration = Duration::from_secs(6);
const ZOOM: Duration = Duration::from_millis(700);
/// How long a card takes to appear and to go.
const CARD_FADE: Duration = Duration::from_millis(250);

/// A step of the story, and when in its segment it is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cue {
    pub(crate) at: Duration,
    pub(crate) step: usize,
}

/// Words over the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TitleCard {
    Title,
    Turn(u32),
    Score,
}

/// A stretch of video over one picture or one run of footage.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Segment {
    pub(crate) length: Duration,
    pub(crate) backdrop: Backdrop,
    /// Whether footage runs on from `backdrop`.
    pub(crate) rolling: bool,
    /// How many steps have happened when it starts.
    pub(crate) count: usize,
    pub(crate) cues: Vec<Cue>,
    /// What it zooms in on, if anything.
    pub(crate) focus: Vec<Point>,
    /// A card that is up throughout.
    pub(crate) card: Option<TitleCard>,
}

/// All that decides one frame.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FrameState {
    pub(crate) backdrop: Backdrop,
    pub(crate) scene: Scene,
    pub(crate) segment: usize,
    /// From 0 for the wide view to 1 for the segment's focus.
    pub(crate) zoom: f32,
}

/// All that decides what is drawn over a frame. It stays equal for as long as nothing moves.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Scene {
    pub(crate) count: usize,
    /// The steps that are being played out, and their ages.
    pub(crate) moments: Vec<(usize, Duration)>,
    /// A card and its opacity.
    pub(crate) card: Option<(TitleCard, f32)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Timeline {
    pub(crate) segments: Vec<Segment>,
    /// When each segment starts.
    pub(super) starts: Vec<Duration>,
    /// The part of the segments that is the video.
    pub(super) span: Range<Duration>,
}

impl Timeline {
    /// `segments` must not be empty.
    pub(super) fn new(segments: Vec<Segment>) -> Self {
        let mut end = Duration::ZERO;
        let starts = segments.iter().map(|segment| {
            end += segment.length;
            end - segment.length
        });
        let starts = starts.collect();
        Self { segments, starts, span: Duration::ZERO..end }
    }

    pub(crate) fn length(&self) -> Duration {
        self.span.end - self.span.start
    }

    pub(super) fn times_of(&self, segment: usize) -> Range<Duration> {
        self.starts[segment]..self.starts[segment] + self.segments[segment].length
    }

    /// Every cue, with its time in the video.
    pub(crate) fn cues(&self) -> impl Iterator<Item = Cue> {
        let in_segment = self
            .segments
            .iter()
            .zip(&self.starts)
            .flat_map(|(segment, start)| segment.cues.iter().map(|cue| (*start + cue.at, cue.step)));
        in_segment
            .filter(|(at, _)| (self.span.start..=self.span.end).contains(at))
            .map(|(at, step)| Cue { at: at - self.span.start, step })
    }

    /// When the video shows a time on the battle's clock: in footage exactly, and otherwise at the step before it.
    pub(crate) fn time_of(&self, story: &Story, time: Duration) -> Duration {
        let live = self.segments.iter().zip(&self.starts).find_map(|(segment, start)| match segment.backdrop {
            Backdrop::Footage(_, from) if segment.rolling && (from..=from + segment.length).contains(&time) => {
                Some(*start + (time - from))
            }
            _ => None,
        });
        let last = || self.cues().take_while(|cue| story.steps[cue.step].time() <= time).last().map(|cue| cue.at);
        live.or_else(last).unwrap_or_default()
    }

    pub(crate) fn state_at(&self, story: &Story, at: Duration) -> FrameState {
        let at = (self.span.start + at).min(self.span.end);
        let index = self.starts.partition_point(|&start| start <= at).saturating_sub(1);
        let (segment, at) = (&self.segments[index], at - self.starts[index]);
        let backdrop = match segment.backdrop {
            Backdrop::Footage(take, from) if segment.rolling => Backdrop::Footage(take, from + at),
            still => still,
        };
        let share = if segment.focus.is_empty() { 0.0 } else { at.div_duration_f32(ZOOM).min(1.0) };
        FrameState {
            backdrop,
            scene: segment.scene(story, at),
            segment: index,
            zoom: share * share * (3.0 - 2.0 * share),
        }
    }
}

impl Segment {
    /// A segment in which nothing happens.
    pub(super) fn still(backdrop: Backdrop, count: usize, length: Duration) -> Self {
        Self { length, backdrop, rolling: false, count, cues: Vec::new(), focus: Vec::new(), card: None }
    }

    fn scene(&self, story: &Story, at: Duration) -> Scene {
        let due = &self.cues[..self.cues.partition_point(|cue| cue.at <= at)];
        let count = match due.last() {
            Some(cue) if story.steps[cue.step].is_action() && at - cue.at < SUSPENSE => cue.step,
            Some(cue) => cue.step + 1,
            None => self.count,
        };
        let recent = &due[due.partition_point(|cue| at - cue.at >= Overlay::GONE)..];
        // An action clears the overlay of what came before it.
        let first = recent.iter().rposition(|cue| story.steps[cue.step].is_action()).unwrap_or(0);
        let shown =
            recent[first..].iter().filter(|cue| story.steps[cue.step].kind.is_some_and(|kind| kind != Happening::Turn));
        let held =
            |age: Duration| if (Overlay::SETTLED..Overlay::FADING).contains(&age) { Overlay::SETTLED } else { age };
        Scene {
            count,
            moments: shown.map(|cue| (cue.step, held(at - cue.at))).collect(),
            card: self.card(story, due, at),
        }
    }

    fn card(&self, story: &Story, due: &[Cue], at: Duration) -> Option<(TitleCard, f32)> {
        let fade = |time: Duration| time.div_duration_f32(CARD_FADE).min(1.0);
        match self.card {
            // The first frame is the video's poster, so the title is there at once.
            Some(TitleCard::Title) => return Some((TitleCard::Title, fade(self.length.saturating_sub(at)))),
            Some(card) => return Some((card, fade(at))),
            None => {}
        }
        let cue = due.iter().rfind(|cue| story.steps[cue.step].opens || story.steps[cue.step].is_action())?;
        let (step, age) = (&story.steps[cue.step], at - cue.at);
        if step.ends() && !self.rolling {
            return None;
        }
        if step.ends() {
            let shown = age.checked_sub(Overlay::FADING)?;
            return Some((TitleCard::Score, fade(shown).min(fade(SCORE_CARD.checked_sub(shown)?))));
        }
        step.opens.then_some((TitleCard::Turn(step.round), fade(age).min(fade(TURN_CARD.checked_sub(age)?))))
    }
}
