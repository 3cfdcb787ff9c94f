//! What a button, a key or the pointer can ask for, and what the screen must do in turn.

use battle::{Command, SeenDie, Sequel};
use rules::{Action, Answer, AvailableOrder, DieSource, Ground, ObjectiveId, Order, PieceId, Target, TerrainId, verbs};
use serde::{Deserialize, Serialize};
use tabletop::{Point, TagId};
use text::Key;

use crate::mode::toggled;
use crate::replies::{self, FollowUp};
use crate::tools::{objectives, pasted_orders, terrain};
use crate::{
    BrushMode, CursorKey, DisplayOptions, GoalKind, Mode, PlayPanel, PlayState, Pointer, Proposal, Scope, Selection,
    Setting, Tool, clicks, cursor, drags, formation, orders, settings, throw,
};

/// One thing that the players ask of a screen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Intent {
    /// Changes nothing, as when the chip that is lit is pressed again.
    Nothing,
    /// Sends a command, and keeps what is in hand.
    Send(Command),
    /// Sends a command, and once it is carried out goes back to rest.
    Finish(Command),
    /// Selects, aims or proposes something else.
    Enter(Mode),
    /// Undoes the last thing, and then enters this mode to do it another way.
    Revise(Mode),
    /// A click on the table. With `adding`, the piece there joins the selection or leaves it.
    Click { at: Pointer, adding: bool },
    /// The end of a [`Drag`](crate::Drag). With `swapped`, a move is a correction and a correction a move.
    Drop { from: Pointer, to: Pointer, swapped: bool },
    /// A key that works the cursor.
    Cursor(CursorKey),
    /// Starts the tutorial at the lesson of this index, or leaves it.
    Tutorial(Option<usize>),
    /// Takes up an offered order.
    Choose(AvailableOrder),
    /// Aims the order in hand.
    Aim(Target),
    /// Gives a box on a card this text.
    Set(Setting, String),
    /// Says how far a changed stat reaches.
    SetScope(Scope),
    /// Changes the answer to the pending question, without sending it.
    Draft(Answer),
    /// Declares the proposal, or sends the drafted answer.
    Confirm,
    /// Leaves the dice that are still wanted to the program.
    Roll,
    /// Adds a face to those typed, and sends them if it is the last.
    AddFace(u16),
    /// Sends the throw, if it has all its dice.
    EnterFaces,
    /// Adds the dice of a photograph to the throw.
    AddDice(Vec<SeenDie>),
    /// Stops the dice that have been read from going on by themselves.
    HoldDice,
    /// Forgets them.
    LookAfresh,
    /// Says what a die that was read shows, by its index, or that it is not of this throw.
    CorrectDie(usize, Option<u16>),
    /// Puts the camera's question about these pieces away, until one of them is selected.
    Postpone(Vec<PieceId>),
    /// Ticks a piece on the result's checklist, or unticks it.
    Tick(PieceId),
    /// Puts away the last result.
    Dismiss,
    /// Picks a tool up, or puts it down.
    ToggleTool(Tool),
    /// Goes ahead with the line of this index in the pasted orders.
    CarryOutOrder(usize),
    /// Strikes it out.
    SkipOrder(usize),
    /// Says what the terrain tool's strokes do.
    SetBrushMode(BrushMode),
    /// Opens a terrain feature on the terrain tool's card, or closes it.
    PickTerrain(Option<TerrainId>),
    /// Makes a terrain feature another kind of ground.
    SetGround(TerrainId, Ground),
    /// Says what a terrain feature is made of.
    SetMaterial(TerrainId, Key),
    /// Says what a click of the objectives tool adds.
    SetGoalKind(GoalKind),
    /// Takes an objective out of the battle.
    RemoveObjective(ObjectiveId),
    /// Opens a sheet, or closes it.
    Show(Option<PlayPanel>),
    /// Changes how the table is shown.
    Display(DisplayOptions),
    /// Stops asking about tags that stand for nobody.
    Ignore(Vec<TagId>),
    /// Drops everything in hand, but for dice. With nothing in hand it leaves the tutorial.
    Rest,
    /// Takes back the pending action, or else the last transaction.
    Undo,
    /// Brings back what was last undone.
    Redo,
    /// Stands the pieces that are not on the table along their sides' edges.
    LineUp,
    /// Starts the battle, or ends the turn.
    EndTurn,
    /// The same from a key, which may have been stray: a turn is ended only from a card.
    ProposeEndTurn,
    /// Selects the next squad or piece that has not acted.
    NextPiece,
    /// Keeps this moment for the video.
    Star,
    /// Comes back as [`Effect::Open`].
    Open(Link),
    /// Comes back as [`Effect::CloseIn`].
    CloseIn(Point),
}

/// A part of the program outside play that a card can lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Link {
    /// Choosing armies.
    Armies,
    /// Tying pieces to tags, starting with this unbound one.
    Tags(Option<TagId>),
    /// Laying a packed table out again.
    LayOut,
    /// The replay and its exports.
    Replay,
    /// The next battle of a campaign.
    Sequel(Sequel),
    /// Each player's map.
    Maps,
    /// Choosing a photograph of a throw.
    DicePhotograph,
}

/// What only the screen can do.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a frame makes one or two, and most are commands")]
pub enum Effect {
    /// Send this to the battle's owner, and bring the reply to [`PlayState::update`].
    Send(Command),
    /// Say that something was done.
    Tell(String),
    /// Say that something needs a look.
    Warn(String),
    /// Take down the notices that begin so.
    Retract(&'static str),
    /// Leave play.
    Open(Link),
    /// Zoom in on this point.
    CloseIn(Point),
    /// Save the camera's picture with the battle.
    KeepStill,
}

impl Intent {
    /// Selects `pieces`; with none, goes back to rest.
    pub fn select(pieces: Vec<PieceId>) -> Self {
        Self::Enter(Mode::select(pieces))
    }
}

pub(crate) fn carry_out(play: &mut PlayState, intent: Intent) {
    match intent {
        Intent::Nothing => {}
        Intent::Send(command) => play.send(command),
        Intent::Finish(command) => play.finish(command),
        Intent::Enter(mode) => play.enter(mode),
        Intent::Revise(mode) => play.send_then(Command::Undo, FollowUp::Enter(mode)),
        Intent::Click { at, adding } => clicks::click(play, &at, adding),
        Intent::Drop { from, to, swapped } => drags::finish(play, from, &to, swapped),
        Intent::Cursor(key) => cursor::press(play, key),
        Intent::Tutorial(lesson) => play.tutorial = lesson,
        Intent::Choose(offer) => orders::choose(play, offer),
        Intent::Aim(target) => orders::aim(play, target, None),
        Intent::Set(setting, value) => settings::set(play, setting, value),
        Intent::SetScope(scope) => play.drafts.scope = scope,
        Intent::Draft(answer) => play.drafts.answer = Some(answer),
        Intent::Confirm => orders::confirm(play),
        Intent::Roll => throw::roll_the_rest(play),
        Intent::AddFace(face) => throw::add_face(play, face),
        Intent::EnterFaces => throw::send(play),
        Intent::AddDice(dice) => play.throw.add(&dice, DieSource::Photograph),
        Intent::HoldDice => play.throw.wait(),
        Intent::LookAfresh => play.throw.clear(),
        Intent::CorrectDie(index, face) => throw::correct(play, index, face),
        Intent::Postpone(pieces) => play.postponed.extend(pieces),
        Intent::Tick(piece) => play.last_action.ticked = toggled(&play.last_action.ticked, piece),
        Intent::Dismiss => play.last_action.dismiss(),
        Intent::ToggleTool(tool) => toggle_tool(play, tool),
        Intent::CarryOutOrder(index) => pasted_orders::carry_out(play, index),
        Intent::SkipOrder(index) => play.tools.orders.strike_out(index),
        Intent::SetBrushMode(mode) => play.tools.brush.set_mode(mode),
        Intent::PickTerrain(picked) => play.tools.brush.picked = picked,
        Intent::SetGround(id, ground) => terrain::change(play, id, |terrain| terrain.ground = ground),
        Intent::SetMaterial(id, key) => terrain::change(play, id, |terrain| terrain.material = Some(key)),
        Intent::SetGoalKind(kind) => play.tools.objectives.kind = kind,
        Intent::RemoveObjective(id) => objectives::change(play, |terms| terms.objectives.retain(|it| it.id != id)),
        Intent::Show(panel) => play.panel = panel,
        Intent::Display(options) => {
            if std::mem::replace(&mut play.options, options).ignore_dice != options.ignore_dice {
                play.throw.clear();
            }
        }
        Intent::Ignore(tags) => play.ignored.extend(tags),
        Intent::Rest => rest(play),
        Intent::Undo => {
            if let Some(follow_up) = replies::after_undo(&play.battle) {
                play.send_then(Command::Undo, follow_up);
            }
        }
        Intent::Redo => play.send_then(Command::Redo, FollowUp::Redone),
        Intent::LineUp => play.send(Command::Deploy(formation::line_up(play.game()))),
        Intent::EndTurn => end_turn(play, false),
        Intent::ProposeEndTurn => end_turn(play, true),
        Intent::NextPiece => select_next(play),
        Intent::Star => play.send_then(Command::Star, FollowUp::Starred),
        Intent::Open(link) => play.effects.push(Effect::Open(link)),
        Intent::CloseIn(point) => play.effects.push(Effect::CloseIn(point)),
    }
}

fn toggle_tool(play: &mut PlayState, tool: Tool) {
    play.tool = if play.tool == Some(tool) { None } else { Some(tool) };
    let kept = if play.tool == Some(Tool::Anything) { play.mode.pieces().to_vec() } else { Vec::new() };
    play.enter(Mode::select(kept));
    play.panel = None;
    play.tools.put_down();
}

fn rest(play: &mut PlayState) {
    if play.is_idle() && play.panel.is_none() && play.tool.is_none() && play.last_action.result(&play.battle).is_none()
    {
        play.tutorial = None;
    }
    if play.panel.is_none() {
        if play.throw.kept().next().is_some() {
            let notice = "the dice that were read stand: finish the card, or close it with its cross";
            return play.effects.push(Effect::Tell(notice.to_owned()));
        }
        if play.drafts.faces.as_ref().is_some_and(|typed| !typed.trim().is_empty()) {
            let notice = "the faces that you typed stand: finish the card, or close it with its cross";
            return play.effects.push(Effect::Tell(notice.to_owned()));
        }
        match play.battle.pending() {
            Some(pending) if pending.has_dice => {
                play.effects
                    .push(Effect::Tell("the dice stand: finish the card, or take it back with Undo".to_owned()));
            }
            Some(_) => play.send(Command::Cancel),
            None => {}
        }
    }
    play.tool = None;
    play.panel = None;
    play.enter(Mode::Rest);
    play.tools.put_down();
}

fn end_turn(play: &mut PlayState, asks_first: bool) {
    if play.battle.pending().is_some() {
        let notice = "finish the card, or Undo it, before ending the turn";
        return play.effects.push(Effect::Warn(notice.to_owned()));
    }
    play.tool = None;
    let ending = Order::new(verbs::END_TURN);
    let has_duties = || !play.battle.referee().objections(play.game(), &ending).is_empty();
    let is_asking = matches!(&play.mode, Mode::Proposing(proposal) if proposal.orders == [ending.clone()]);
    if play.game().turn().has_begun() && play.game().winners().is_none() && (asks_first || (!is_asking && has_duties()))
    {
        return play.enter(Mode::Proposing(Proposal::new(Selection::default(), vec![ending])));
    }
    // With no camera to find them, a side that is not on the table would have nothing to play with.
    let (game, is_by_hand) = (play.game(), play.seat().is_none() && !play.camera.has_picture);
    if is_by_hand && !game.turn().has_begun() && formation::is_any_undeployed(game) {
        return play.finish(Command::All(vec![Command::Deploy(formation::line_up(game)), play.ending_the_turn()]));
    }
    play.finish(play.ending_the_turn());
}

impl PlayState {
    /// The command that starts the battle, or ends the turn.
    pub(crate) fn ending_the_turn(&self) -> Command {
        let verb = if self.game().turn().has_begun() { verbs::END_TURN } else { verbs::START };
        Command::Declare(Action::from(Order::new(verb)).anyway())
    }
}

fn select_next(play: &mut PlayState) {
    let waiting = &play.summary.status.waiting;
    let held = &play.last_held;
    let later = waiting.iter().find(|&piece| Some(piece) > held.first() && !held.contains(piece));
    if let Some(&next) = later.or(waiting.first()) {
        let mut squad = Selection::squad(play.game(), next);
        squad.retain(|piece| waiting.contains(piece));
        play.tool = None;
        play.enter(Mode::select(squad));
    }
}
