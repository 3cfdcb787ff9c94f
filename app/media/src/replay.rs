//! The battle played back, for the window: the whole video's timeline, with pictures fetched in the background.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use battle::overlay::Overlay;
use battle::{Battle, TransactionId};
use calibration::Camera;
use rules::{Game, SideId};
use vision::Frame;

use crate::story::{Backdrop, BackdropReader, Recordings, Story};
use crate::video::{SceneBuilder, Timeline};
use crate::{Chapter, Error, Happening};

/// One line of the story.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReplayEntry {
    /// Its transaction, for captions and clips.
    pub id: TransactionId,
    /// When the replay shows it.
    pub at: Duration,
    /// Its sentences.
    pub text: String,
    /// What sort of thing it tells.
    pub kind: Happening,
    /// The round that it is in.
    pub round: u32,
    /// Whose go it is.
    pub side: Option<SideId>,
}

/// A camera's picture.
#[derive(Clone, Debug)]
pub struct ReplayPicture {
    /// The pixels.
    pub frame: Frame,
    /// The camera that took it, if the table was ever found.
    pub camera: Option<Camera>,
    /// Changes whenever the pixels do.
    pub serial: u64,
}

/// What the replay shows at one time.
#[derive(Clone, Debug)]
pub struct ReplayView {
    /// The picture; with none, the overlay belongs on a map.
    pub picture: Option<ReplayPicture>,
    /// What is drawn on the table.
    pub overlay: Overlay,
    /// What is happening, or nothing.
    pub caption: String,
    /// The game at that time.
    pub game: Game,
    /// Whether `picture` is an earlier one, standing in while the right one is decoded.
    pub loading: bool,
}

/// A battle's playback. Its times are those of the exported video, so a battle with no footage plays as slides.
pub struct Replay {
    story: Arc<Story>,
    timeline: Timeline,
    entries: Vec<ReplayEntry>,
    chapters: Vec<Chapter>,
    scenes: SceneBuilder,
    requests: Sender<Backdrop>,
    pictures: Receiver<(Backdrop, Option<ReplayPicture>)>,
    asked: Backdrop,
    shown: (Backdrop, Option<ReplayPicture>),
}

impl Replay {
    /// Looks through the battle's footage, which may take a second or two. `wake` is called when a picture is ready.
    /// Pictures show only the table, as exports do, unless the `whole_picture` is asked for.
    pub fn new(battle: &Battle, whole_picture: bool, wake: impl Fn() + Send + 'static) -> Result<Self, Error> {
        let story = Arc::new(Story::new(battle, Recordings::of(battle, whole_picture))?);
        let ((requests, wanted), (fetched, pictures)) = (mpsc::channel(), mpsc::channel());
        let pictured = Arc::clone(&story);
        thread::spawn(move || fetch(&pictured, &wanted, &fetched, wake));
        let timeline = Timeline::whole(&story);
        let (entries, chapters, scenes) =
            (entries(&story, &timeline), timeline.chapters(&story), SceneBuilder::default());
        Ok(Self {
            story,
            timeline,
            entries,
            chapters,
            scenes,
            requests,
            pictures,
            asked: Backdrop::Map,
            shown: (Backdrop::Map, None),
        })
    }

    /// Takes in new captions, stars and events. The footage is not looked through again.
    pub fn refresh(&mut self, battle: &Battle) -> Result<(), Error> {
        self.story = Arc::new(Story::new(battle, self.story.recordings.clone())?);
        self.timeline = Timeline::whole(&self.story);
        self.entries = entries(&self.story, &self.timeline);
        self.chapters = self.timeline.chapters(&self.story);
        self.scenes = SceneBuilder::default();
        Ok(())
    }

    /// How long it lasts.
    pub fn length(&self) -> Duration {
        self.timeline.length()
    }

    /// The story, in order.
    pub fn entries(&self) -> &[ReplayEntry] {
        &self.entries
    }

    /// The times of the replay that a clip about an event shows.
    pub fn clip(&self, id: TransactionId) -> std::ops::Range<Duration> {
        self.timeline.about(&self.story, id)
    }

    /// Where each turn starts.
    pub fn chapters(&self) -> &[Chapter] {
        &self.chapters
    }

    /// When each of the battle's stars is shown, in the same order.
    pub fn stars(&self) -> Vec<Duration> {
        self.story.stars.iter().map(|&star| self.timeline.time_of(&self.story, star)).collect()
    }

    /// The time on the battle's clock that is shown `at` a time of the replay.
    pub fn battle_time(&self, at: Duration) -> Duration {
        let state = self.timeline.state_at(&self.story, at);
        let segment = &self.timeline.segments[state.segment];
        let step = segment.cues.last().map(|cue| cue.step).or(segment.count.checked_sub(1));
        match state.backdrop {
            Backdrop::Footage(_, time) if segment.rolling => time,
            _ => step.map(|step| self.story.steps[step].time()).unwrap_or_default(),
        }
    }

    /// What is missing, and what stands in for it.
    pub fn notes(&self) -> Vec<String> {
        self.story.recordings.notes.iter().cloned().chain(self.story.recordings.withheld()).collect()
    }

    /// What to show `at` a time. This never waits for a picture.
    pub fn view(&mut self, at: Duration) -> ReplayView {
        let state = self.timeline.state_at(&self.story, at);
        if std::mem::replace(&mut self.asked, state.backdrop) != state.backdrop {
            // The thread outlives this sender.
            let _ = self.requests.send(state.backdrop);
        }
        if let Some(newest) = self.pictures.try_iter().last() {
            self.shown = newest;
        }
        ReplayView {
            picture: self.shown.1.clone(),
            // The window draws its own map.
            overlay: self.scenes.overlay(&self.story, &state.scene, true),
            caption: state.scene.caption(&self.story),
            game: self.scenes.game.clone(),
            loading: self.shown.0 != state.backdrop,
        }
    }
}

fn entries(story: &Story, timeline: &Timeline) -> Vec<ReplayEntry> {
    let cues: Vec<_> = timeline.cues().collect();
    let entry = |(index, step): (usize, &crate::story::Step)| {
        let at = cues.get(cues.partition_point(|cue| cue.step < index)).map_or(timeline.length(), |cue| cue.at);
        Some(ReplayEntry {
            id: step.transaction.id,
            at,
            kind: step.kind?,
            text: step.text.clone(),
            round: step.round,
            side: step.side,
        })
    };
    story.steps.iter().enumerate().filter_map(entry).collect()
}

/// Serves the newest request, until the replay is dropped.
fn fetch(
    story: &Story,
    wanted: &Receiver<Backdrop>,
    fetched: &Sender<(Backdrop, Option<ReplayPicture>)>,
    wake: impl Fn(),
) {
    let mut backdrops = BackdropReader::default();
    while let Ok(first) = wanted.recv() {
        let backdrop = wanted.try_iter().last().unwrap_or(first);
        let (frame, serial) = backdrops.show(story, backdrop);
        let picture = frame.map(|frame| frame.to_frame()).map(|frame| ReplayPicture {
            camera: backdrops.camera(story, backdrop).and_then(|camera| camera.fitted_to(frame.size())),
            frame,
            serial,
        });
        if fetched.send((backdrop, picture)).is_ok() {
            wake();
        }
    }
}
