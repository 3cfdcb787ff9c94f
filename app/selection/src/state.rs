//! One screen's own state: what is selected, aimed or typed there, beside its snapshot of the battle.

use std::sync::Arc;
use std::time::Duration;

use battle::{Author, Battle, Command, SeenDie};
use rules::{Answer, Game, Need, Phrase, Question, SideId};
use serde::{Deserialize, Serialize};
use tabletop::{Inches, TagId};

use crate::last_action::LastAction;
use crate::replies::FollowUp;
use crate::selection_info::SelectionInfo;
use crate::throw::Throw;
use crate::tools::ToolState;
use crate::{BattleSummary, Effect, Intent, Mode, Pointer, Scope, Tool, intent, moving, throw};

/// How the players like the table shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DisplayOptions {
    /// A map in place of the camera's picture.
    pub map: bool,
    /// Lettered squares and numbered pieces, for remote players.
    pub grid: bool,
    /// Every piece's name.
    pub names: bool,
    /// No chances anywhere, for groups that would sooner guess.
    pub hide_odds: bool,
    /// No reading of dice by the camera.
    pub ignore_dice: bool,
    /// Tags and anchors left in the picture.
    pub tags: bool,
}

/// What play needs to know of the cameras. The default is that there are none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CameraStatus {
    /// Whether a picture has come.
    pub has_picture: bool,
    /// Whether the table has been found in it.
    pub has_table: bool,
    /// Whether it is moving, and not a photograph or the end of a film.
    pub is_live: bool,
    /// What is amiss, in one quiet line.
    pub note: Option<String>,
    /// The [throw that was wanted](PlayState::wanted_throw), and the dice of it that have landed, in order.
    pub dice: (Option<u64>, Vec<SeenDie>),
}

/// A sheet that the screen lays out itself, in place of the cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "they are the sheets' titles")]
pub enum PlayPanel {
    Log,
    Rules,
    RollCall,
    Settings,
    Invite,
    Help,
}

/// What has been typed or picked on a card, and not yet sent.
#[derive(Default)]
pub(crate) struct Drafts {
    /// The faces typed so far, once the players have chosen to type them.
    pub(crate) faces: Option<String>,
    pub(crate) answer: Option<Answer>,
    pub(crate) scope: Scope,
    /// Whether the action's dice have been left to the program.
    pub(crate) is_rolling: bool,
}

/// Everything that one screen's view of a battle depends on.
pub struct PlayState {
    pub(crate) battle: Arc<Battle>,
    author: Author,
    pub(crate) camera: CameraStatus,
    pub(crate) mode: Mode,
    pub(crate) tool: Option<Tool>,
    pub(crate) panel: Option<PlayPanel>,
    pub(crate) options: DisplayOptions,
    pub(crate) tools: ToolState,
    pub(crate) drafts: Drafts,
    pub(crate) throw: Throw,
    pub(crate) last_action: LastAction,
    pub(crate) cursor: Option<Pointer>,
    /// The pieces that were in hand last, which the next to act comes after.
    pub(crate) last_held: Vec<rules::PieceId>,
    /// While the tutorial is on, how many of its lessons have been skipped.
    pub(crate) tutorial: Option<usize>,
    /// The unbound tags that are not asked about.
    pub(crate) ignored: Vec<TagId>,
    /// The pieces whose questions the players have put off.
    pub(crate) postponed: Vec<rules::PieceId>,
    pub(crate) follow_ups: Vec<FollowUp>,
    pub(crate) effects: Vec<Effect>,
    pub(crate) summary: BattleSummary,
    pub(crate) info: SelectionInfo,
    /// The revision, the mode and `hide_odds` that `info` was worked out for.
    info_key: Option<(u64, Mode, bool)>,
    version: u64,
}

impl PlayState {
    /// The host's screen, with nothing in hand.
    pub fn new(battle: Arc<Battle>) -> Self {
        Self::of(Author::Host, battle)
    }

    /// The same for any `author`.
    pub fn of(author: Author, battle: Arc<Battle>) -> Self {
        let summary = BattleSummary::new(&battle);
        let mut play = Self {
            last_action: LastAction::after(&summary),
            battle,
            author,
            camera: CameraStatus::default(),
            mode: Mode::Rest,
            tool: None,
            panel: None,
            options: DisplayOptions::default(),
            tools: ToolState::default(),
            drafts: Drafts::default(),
            throw: Throw::default(),
            cursor: None,
            last_held: Vec::new(),
            tutorial: None,
            postponed: Vec::new(),
            ignored: Vec::new(),
            follow_ups: Vec::new(),
            effects: Vec::new(),
            summary,
            info: SelectionInfo::default(),
            info_key: None,
            version: 0,
        };
        play.refresh();
        play
    }

    /// Takes in the newest snapshot, as of `now` on the screen's own clock.
    ///
    /// `reply` is given once, when the last of the commands sent so far is answered: whether all were carried out.
    /// Until then the screen should keep to the old snapshot and take no more input. It should send several
    /// commands as one [`Command::All`], since a refusal drops whatever was to follow any of them.
    pub fn update(
        &mut self,
        battle: Arc<Battle>,
        camera: CameraStatus,
        reply: Option<bool>,
        now: Duration,
    ) -> Vec<Effect> {
        let is_new = battle.revision() != self.battle.revision();
        let has_changed = is_new || reply.is_some() || camera != self.camera;
        let is_anothers = reply.is_none() && battle.story_version() != self.battle.story_version();
        let asked = is_anothers.then(|| self.asked());
        let go = |battle: &Battle| (battle.game().turn().round, battle.game().turn().side);
        if is_anothers && go(&battle) != go(&self.battle) {
            self.last_action.dismiss();
        }
        self.battle = battle;
        self.camera = camera;
        if is_new {
            self.summary = BattleSummary::new(&self.battle);
        }
        if let Some(is_done) = reply {
            self.follow_up(is_done);
        }
        // A seat's move has been on a card, with its objections.
        if let Some(line) = self.last_action.follow(&self.battle, &self.summary, now)
            && self.battle.authors(line.id).is_empty()
        {
            self.effects.extend(moving::objections_passed(self.battle.game(), line).map(Effect::Warn));
        }
        if has_changed {
            self.refresh();
        }
        if asked.is_some_and(|asked| asked != self.asked()) {
            // Another screen has given what was wanted, and these dice must not count for what is wanted now.
            self.drafts = Drafts { scope: self.drafts.scope, ..Drafts::default() };
            self.throw.clear();
        }
        if throw::follow_camera(self, now) {
            self.refresh();
        }
        std::mem::take(&mut self.effects)
    }

    /// Does what a button, a key or the pointer asks.
    pub fn apply(&mut self, intent: Intent) -> Vec<Effect> {
        intent::carry_out(self, intent);
        self.refresh();
        std::mem::take(&mut self.effects)
    }

    /// Asks the referee again, if anything that it goes by has changed.
    fn refresh(&mut self) {
        self.version += 1;
        self.mode.keep_up(self.battle.game(), self.summary.token);
        // A seat's own order could not be given now, and the action may well want its dice or its answer.
        if self.seat().is_some() && self.battle.pending().is_some() {
            self.mode = Mode::Rest;
        }
        let key = Some((self.battle.revision(), self.mode.clone(), self.options.hide_odds));
        if key != self.info_key {
            self.info = SelectionInfo::new(self);
            self.info_key = key;
        }
        if self.tool == Some(Tool::Orders) {
            self.tools.orders.refresh(&self.battle);
        }
        throw::place_dice(self);
        let is_asked = |piece: &_| self.summary.questions.iter().any(|question| question.pieces.contains(piece));
        self.postponed.retain(|piece| is_asked(piece) && !self.mode.pieces().contains(piece));
    }

    /// A number that changes whenever the view or the settled overlay may have.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The snapshot that is on show.
    pub fn battle(&self) -> &Battle {
        &self.battle
    }

    /// That snapshot's game.
    pub fn game(&self) -> &Game {
        self.battle.game()
    }

    /// Where that snapshot stands.
    pub fn summary(&self) -> &BattleSummary {
        &self.summary
    }

    /// What the players are in the middle of.
    pub fn mode(&self) -> &Mode {
        &self.mode
    }

    /// The tool in hand.
    pub fn tool(&self) -> Option<Tool> {
        self.tool
    }

    /// The sheet that is open.
    pub fn panel(&self) -> Option<PlayPanel> {
        self.panel
    }

    /// How the table is shown.
    pub fn options(&self) -> DisplayOptions {
        self.options
    }

    /// Whether nothing is selected, proposed or waiting for dice.
    pub fn is_idle(&self) -> bool {
        self.mode == Mode::Rest && self.battle.pending().is_none()
    }

    /// The side whose seat this is; none for the host.
    pub(crate) fn seat(&self) -> Option<SideId> {
        self.author.seat()
    }

    /// Words of the program's own that say `click`, as they read on this screen.
    pub(crate) fn gesture(&self, words: &str) -> String {
        if self.seat().is_some() { words.replace("Click", "Tap").replace("click", "tap") } else { words.to_owned() }
    }

    /// What the card in hand asks for, and how far the pending action had come by then.
    fn asked(&self) -> (Option<Need>, Option<usize>) {
        (self.need().cloned(), self.battle.pending().map(|pending| pending.progress.events.len()))
    }

    /// What the card in hand asks for: the proposal's first need, or the pending action's next.
    pub(crate) fn need(&self) -> Option<&Need> {
        match self.mode {
            Mode::Proposing(_) => self.info.need.as_ref(),
            _ if self.is_asked() => self.battle.pending()?.progress.need.as_ref(),
            _ => None,
        }
    }

    /// What the pending action asks the players.
    pub(crate) fn question(&self) -> Option<&Question> {
        match self.battle.pending()?.progress.need.as_ref()? {
            Need::Question(question) => Some(question),
            Need::Rolls(_) => None,
        }
    }

    /// The answer to that question as it stands, which starts as its default.
    pub(crate) fn answer(&self) -> Option<&Answer> {
        let question = self.question()?;
        Some(self.drafts.answer.as_ref().filter(|draft| question.accepts(draft)).unwrap_or(&question.default))
    }

    pub(crate) fn say(&self, phrase: &Phrase) -> String {
        self.game().say(phrase)
    }

    pub(crate) fn length(&self, length: Inches) -> String {
        self.game().settings().length(length)
    }

    pub(crate) fn enter(&mut self, mode: Mode) {
        if !matches!((&self.mode, &mode), (Mode::Proposing(_), Mode::Proposing(_))) {
            self.drafts = Drafts::default();
            self.tools.orders.in_hand = None;
        }
        if mode != Mode::Rest {
            self.panel = None;
        }
        self.last_action.dismiss();
        self.cursor = None;
        if !mode.pieces().is_empty() {
            self.last_held = mode.pieces().to_vec();
        }
        self.mode = mode;
    }

    /// Sends a command that finishes what is in hand.
    pub(crate) fn finish(&mut self, command: Command) {
        self.send_then(command, FollowUp::Rest);
    }
}
