//! What a watcher sees, on a TV or in a stream: the table, whose go it is, the score and each result. It takes no input.

use std::sync::Arc;
use std::time::Duration;

use battle::Battle;
use battle::overlay;
use emath::{Vec2, vec2};
use rules::SideId;
use tabletop::Point;

use crate::card_parts::Ink;
use crate::{CameraStatus, DisplayOptions, Intent, PlayState, TeamScore, cards, words};

/// How long a result has its banner and its zoom. Longer is easier to read, but hides the next moves.
const RESULT_SHOWN: Duration = Duration::from_secs(6);

/// A screen that only watches.
pub struct WatchState(PlayState);

/// All that a watcher sees round the table.
#[derive(Clone, Debug, PartialEq)]
pub struct WatchView {
    /// The side whose go it is.
    pub side: Option<SideId>,
    /// `Turn 3 · Red · Combat`.
    pub turn: String,
    /// What is left of each side.
    pub score: Vec<TeamScore>,
    /// The result that has just come, or else the action that waits.
    pub headline: Option<Headline>,
    /// The last line of the story.
    pub last_line: String,
    /// The points to zoom in on; none for the whole table.
    pub focus: Vec<Point>,
}

/// A banner over the foot of the table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Headline {
    /// `2 kills`, or `Red to roll`.
    pub title: String,
    /// The title's colour.
    pub ink: Ink,
    /// What it is about.
    pub line: String,
}

impl WatchView {
    /// The share of the table's room that the focus may fill. The rest is for labels and the banner.
    pub const FOCUS_SHARE: Vec2 = vec2(0.7, 0.5);
}

impl WatchState {
    /// A view of `battle` in which all that has happened is old news.
    pub fn new(battle: Arc<Battle>) -> Self {
        Self(PlayState::new(battle))
    }

    /// Takes in the newest snapshot as of `now` on the screen's own clock, and how the host has the table shown.
    pub fn update(&mut self, battle: Arc<Battle>, camera: CameraStatus, options: DisplayOptions, now: Duration) {
        self.0.update(battle, camera, None, now);
        if options != self.0.options {
            self.0.apply(Intent::Display(options));
        }
        if self.result_left() == Some(Duration::ZERO) {
            self.0.apply(Intent::Dismiss);
        }
    }

    /// How much longer the result is on show, if one is. It needs [updating](Self::update) then.
    pub fn result_left(&self) -> Option<Duration> {
        self.0.last_action.result_age().map(|age| RESULT_SHOWN.saturating_sub(age))
    }

    /// What the [overlay](crate::overlay) is drawn from.
    pub fn play(&self) -> &PlayState {
        &self.0
    }

    /// What the screen shows now.
    pub fn view(&self) -> WatchView {
        let (play, game) = (&self.0, self.0.game());
        let (headline, focus) = match (play.battle.pending(), play.last_action.result(&play.battle)) {
            (Some(pending), _) => {
                let (title, line) = (words::waiting_for(&play.battle), play.say(&pending.caption));
                (Some(Headline { title, ink: Ink::Accent, line }), Vec::new())
            }
            (None, Some(result)) => {
                let headline = match cards::outcome(game, &result.events) {
                    Some((title, ink)) => Headline { title, ink, line: play.say(&result.caption) },
                    None => Headline { title: String::new(), ink: Ink::Plain, line: result.story(game) },
                };
                (Some(headline), overlay::focus(game, &result.events))
            }
            (None, None) => (None, Vec::new()),
        };
        WatchView {
            side: if game.winners().is_some() { None } else { game.turn().side },
            turn: words::turn(game),
            score: TeamScore::all(game),
            headline,
            last_line: play.summary.recent.last().map(|(_, line)| line.clone()).unwrap_or_default(),
            focus,
        }
    }
}
