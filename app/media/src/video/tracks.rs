//! A video's chapters and subtitles.

use std::time::Duration;

use battle::overlay::Overlay;

use super::timeline::{Cue, Timeline};
use crate::story::{Happening, Story};

/// MP4 players choke on longer subtitles.
const MOST_CHARACTERS: usize = 400;

/// Where a turn starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chapter {
    /// Its time in the video.
    pub at: Duration,
    /// `Turn 3`.
    pub title: String,
}

impl Timeline {
    pub(crate) fn chapters(&self, story: &Story) -> Vec<Chapter> {
        let title = |round: u32| if round == 0 { "Set-up".to_owned() } else { format!("Turn {round}") };
        let first = story.state(self.state_at(story, Duration::ZERO).scene.count).game.turn().round;
        let mut chapters = vec![Chapter { at: Duration::ZERO, title: title(first) }];
        for cue in self.cues().filter(|cue| cue.at < self.length()) {
            let chapter = Chapter { at: cue.at, title: title(story.steps[cue.step].round) };
            if chapters.last().is_some_and(|last| last.title != chapter.title) && story.steps[cue.step].round >= first {
                chapters.pop_if(|last| last.at.as_millis() == chapter.at.as_millis());
                chapters.push(chapter);
            }
        }
        chapters
    }

    /// The title and the chapters, in ffmpeg's metadata format.
    pub(super) fn metadata(&self, story: &Story) -> String {
        let escaped = |text: &str| {
            text.chars()
                .flat_map(|one| "=;#\\".contains(one).then_some('\\').into_iter().chain([one]))
                .collect::<String>()
        };
        // ffmpeg takes a line that ends in a backslash, even an escaped one, to go on.
        let title = escaped(&story.title());
        let mut text = format!(";FFMETADATA1\ntitle={title}{}\n", if title.ends_with('\\') { " " } else { "" });
        let chapters = self.chapters(story);
        let ends = chapters.iter().skip(1).map(|next| next.at).chain([self.length()]);
        for (chapter, end) in chapters.iter().zip(ends) {
            let (start, end) = (chapter.at.as_millis(), end.as_millis());
            text += &format!("[CHAPTER]\nTIMEBASE=1/1000\nSTART={start}\nEND={end}\ntitle={}\n", chapter.title);
        }
        text
    }

    /// The captions as WebVTT, if there are any.
    pub(super) fn subtitles(&self, story: &Story) -> Option<String> {
        let is_told = |cue: &Cue| story.steps[cue.step].kind.is_some_and(|kind| kind != Happening::Turn);
        let cues: Vec<Cue> = self.cues().filter(is_told).collect();
        let groups: Vec<&[Cue]> = cues.chunk_by(|a, b| a.at == b.at).collect();
        let nexts = groups.iter().skip(1).map(|group| group[0].at).chain([self.length()]);
        let mut text = String::new();
        for (group, next) in groups.iter().zip(nexts) {
            let (start, end) = (group[0].at, next.min(group[0].at + Overlay::GONE));
            let caption = story.caption(&group.iter().map(|cue| cue.step).collect::<Vec<_>>());
            if end > start && !caption.is_empty() {
                text += &format!("\n{} --> {}\n{}\n", clock(start), clock(end), plain(&caption));
            }
        }
        (!text.is_empty()).then(|| format!("WEBVTT\n{text}"))
    }
}

fn clock(time: Duration) -> String {
    let seconds = time.as_secs();
    format!("{:02}:{:02}:{:02}.{:03}", seconds / 3600, seconds / 60 % 60, seconds % 60, time.subsec_millis())
}

/// `text` with nothing in it that is markup. ffmpeg passes subtitles through ASS, which has no escape for braces and
/// backslashes, so they become their full-width forms.
fn plain(text: &str) -> String {
    let text: String = text.chars().take(MOST_CHARACTERS).collect();
    let swaps = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("{", "｛"), ("}", "｝"), ("\\", "＼")];
    swaps.into_iter().fold(text, |text, (from, to)| text.replace(from, to))
}
