//! What pages and the server say to each other. `pages/protocol.d.ts` has the same types.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use battle::StoryVersion;
use emath::{Pos2, Rect, Vec2};
use selection::PanZoom;
use serde::{Deserialize, Serialize};

/// The least and the greatest side of a page's table, in CSS pixels.
const SIDES: [f32; 2] = [80.0, 4096.0];

/// Which of a link's screens a page shows. A seat's page picks a number, and keeps it through a reload. Watchers share
/// two screens: 0 is wide, and any other number tall.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub(crate) struct ScreenId(pub(crate) u32);

/// A number that a page picks for each thing that it does, so that it counts once however often it is sent.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub(crate) struct ActId(u32);

/// How a page shows the table, in CSS pixels.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Look {
    size: [f32; 2],
    zoom: f32,
    /// From the middle of the view to the middle of the table.
    pan: [f32; 2],
}

impl Look {
    pub(crate) fn new(size: Vec2, pan_zoom: PanZoom) -> Self {
        Self { size: size.into(), zoom: pan_zoom.zoom, pan: pan_zoom.pan.into() }
    }

    /// The same within sane bounds, whatever a page has sent.
    pub(crate) fn bounded(self) -> Self {
        let farthest = SIDES[1] * PanZoom::MOST_ZOOM;
        Self {
            size: self.size.map(|side| side.clamp(SIDES[0], SIDES[1])),
            zoom: self.zoom.clamp(1.0, PanZoom::MOST_ZOOM),
            pan: self.pan.map(|shift| shift.clamp(-farthest, farthest)),
        }
    }

    pub(crate) fn rect(self) -> Rect {
        Rect::from_min_size(Pos2::ZERO, self.size.into())
    }

    pub(crate) fn pan_zoom(self) -> PanZoom {
        PanZoom { zoom: self.zoom, pan: self.pan.into(), ..PanZoom::default() }
    }
}

/// All that a page shows.
#[derive(PartialEq, Serialize)]
pub(crate) struct View {
    pub(crate) story: StoryVersion,
    /// What the table is laid out for.
    pub(crate) look: Look,
    /// The CSS matrix that takes the unit square to where the camera's picture lies; none on a map.
    pub(crate) picture: Option<[f32; 6]>,
    /// Whether the battle waits for this page's side.
    pub(crate) called: bool,
    /// HTML, by the id of the element that it fills.
    pub(crate) parts: BTreeMap<&'static str, String>,
}

/// Something that a seat's page does, on a view of this `story`.
#[derive(Deserialize)]
pub(crate) struct Act {
    pub(crate) screen: ScreenId,
    pub(crate) id: ActId,
    pub(crate) story: StoryVersion,
    #[serde(flatten)]
    pub(crate) action: Action,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(crate) enum Action {
    /// Resizes the table. If it is `steered`, it has been pinched or panned, and no longer zooms by itself.
    Look {
        look: Look,
        steered: bool,
    },
    Tap {
        look: Look,
        at: [f32; 2],
    },
    /// Presses the control with this name in its view, or gives it a value.
    Use {
        control: String,
        #[serde(default)]
        value: String,
    },
    /// Adds the dice that the server has read in a photograph.
    #[serde(skip)]
    Dice(Vec<battle::SeenDie>),
}

/// How a request came out, with any words for its page to show.
#[derive(Clone)]
pub(crate) struct Outcome(pub(crate) StatusCode, pub(crate) String);

impl Outcome {
    pub(crate) fn done(notice: impl Into<String>) -> Self {
        Self(StatusCode::OK, notice.into())
    }

    pub(crate) fn refused(status: StatusCode, why: impl ToString) -> Self {
        Self(status, selection::words::sentence(&why.to_string()))
    }

    /// The same words for a secret that is wrong as for one that is revoked.
    pub(crate) fn no_such_link() -> Self {
        Self::refused(StatusCode::NOT_FOUND, "This link is not open. Ask the host for a new code.")
    }

    pub(crate) fn too_often() -> Self {
        Self::refused(StatusCode::TOO_MANY_REQUESTS, "That is too much at once. Wait a moment, and try again.")
    }
}

impl From<battle::Error> for Outcome {
    fn from(error: battle::Error) -> Self {
        let is_stale = matches!(error, battle::Error::Stale);
        Self::refused(if is_stale { StatusCode::CONFLICT } else { StatusCode::UNPROCESSABLE_ENTITY }, error)
    }
}

impl IntoResponse for Outcome {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}
