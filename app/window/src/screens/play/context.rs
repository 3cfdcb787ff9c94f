//! What every part of the play screen reads in a frame, and how it asks for changes.

use battle::SeenDie;
use live::{Health, Picture, Session};
use selection::{CameraStatus, Intent, PlayState, words};
use vision::{FeedStatus, Warning};

use super::controls::Control;
use super::panels::Narration;
use crate::portraits::Portraits;
use crate::route::Route;
use crate::sharing::{InviteChange, Sharing};

/// A change that waits for the end of the frame.
pub(super) enum Ask {
    Intent(Box<Intent>),
    Control(Control),
    Leave(Route),
    Invite(InviteChange),
    /// Raises a notice.
    Tell(String),
    /// Shows the camera's whole picture, and asks whether to keep it.
    OfferWholePicture,
    KeepTableOnly,
}

impl From<Intent> for Ask {
    fn from(intent: Intent) -> Self {
        Self::Intent(intent.into())
    }
}

impl From<Control> for Ask {
    fn from(control: Control) -> Self {
        Self::Control(control)
    }
}

impl From<InviteChange> for Ask {
    fn from(change: InviteChange) -> Self {
        Self::Invite(change)
    }
}

pub(super) struct PlayContext<'a> {
    pub(super) play: &'a PlayState,
    pub(super) cameras: &'a CameraState,
    pub(super) portraits: &'a mut Portraits,
    pub(super) sharing: &'a Sharing,
    pub(super) narration: &'a Narration,
    /// The index of the camera whose picture is on show.
    pub(super) camera: usize,
    pub(super) asks: Vec<Ask>,
}

impl PlayContext<'_> {
    pub(super) fn ask(&mut self, ask: impl Into<Ask>) {
        self.asks.push(ask.into());
    }

    /// Asks for something if `response` was clicked.
    pub(super) fn on_click(&mut self, response: egui::Response, ask: impl Into<Ask>) {
        if response.clicked() {
            self.ask(ask);
        }
    }
}

/// The cameras and the recording, as of this frame.
pub(super) struct CameraState {
    pub(super) health: Health,
    pub(super) is_recording: bool,
    pub(super) picture: Option<Picture>,
    /// How many wait for the host.
    pub(super) new_photographs: usize,
}

impl CameraState {
    pub(super) fn of(session: &Session) -> Self {
        Self {
            health: session.health(),
            is_recording: session.is_recording(),
            picture: session.picture(),
            new_photographs: session.new_photographs().len(),
        }
    }

    /// Whether every camera has stopped sending pictures.
    pub(super) fn is_lost(&self) -> bool {
        !self.health.feeds.is_empty() && self.health.feeds.iter().all(FeedStatus::is_down)
    }

    /// Those that have, while another reads on: `Camera 2`.
    pub(super) fn partly_lost(&self) -> Option<String> {
        let lost: Vec<usize> =
            (1..).zip(&self.health.feeds).filter(|(_, feed)| feed.is_down()).map(|(number, _)| number).collect();
        let plural = if lost.len() > 1 { "s" } else { "" };
        (!lost.is_empty() && !self.is_lost()).then(|| format!("Camera{plural} {}", text::listed(lost)))
    }

    /// Whether the picture has been matched to the table.
    pub(super) fn has_table(&self) -> bool {
        self.picture.as_ref().is_some_and(|picture| picture.camera.is_some())
    }

    pub(super) fn status(&self, dice: (Option<u64>, Vec<SeenDie>)) -> CameraStatus {
        // A stray anchor costs nothing, and must not hide a warning that does.
        let gravest = self.health.troubling().min_by_key(|warning| matches!(warning, Warning::AnchorMoved { .. }));
        let note = match gravest {
            _ if self.is_lost() => Some("The camera is lost: using the last positions.".to_owned()),
            _ if self.partly_lost().is_some() => {
                self.partly_lost().map(|lost| format!("{lost} lost: the rest read on."))
            }
            Some(Warning::NoTable { .. }) => {
                Some("The camera cannot find the table: using the last positions.".to_owned())
            }
            warning => warning.map(|warning| words::sentence(&format!("{warning}."))),
        };
        let is_live = self.health.is_live();
        CameraStatus { has_picture: self.picture.is_some(), has_table: self.has_table(), is_live, note, dice }
    }
}
