//! What a phone shows to one side: whether it is their go, their pieces, and only the buttons that are theirs.

use battle::{Command, Whereabouts, overlay};
use rules::{Aim, Kind, Need, PieceId, Role, Shape, SideId, Target, options};
use tabletop::{Inches, Point};

use crate::card_parts::{Block, Button, ButtonKind};
use crate::formation::{self, PieceGroup};
use crate::{Aiming, Banner, Intent, Link, Mode, PlayState, Selection, Setting, Tool, cards, words};

/// So much ground is shown round the spot that an order is aimed at.
const ROOM_FOR_WAYPOINTS: Inches = Inches(3.0);

/// A seat's view of the battle.
#[derive(Clone, Debug, PartialEq)]
pub struct SeatView {
    /// `Your go`, `Your roll` or `Blue's go`.
    pub call: String,
    /// Whether the battle waits for this side.
    pub is_called: bool,
    /// `Turn 3 · Red · Combat`.
    pub turn: String,
    /// The cards, from the top.
    pub cards: Vec<Vec<Block>>,
    /// The side's squads and other pieces, while nothing is in hand.
    pub roster: Vec<RosterRow>,
    /// The buttons for under the thumb: those that roll or go ahead with the card, or else the one that ends the turn.
    pub thumb: Vec<Button>,
    /// The side's likeliest other order, and the way to take back its last.
    pub orders: Vec<Button>,
    /// Its rarer orders.
    pub menu: Vec<Button>,
}

/// A squad, or a piece that is in none.
#[derive(Clone, Debug, PartialEq)]
pub struct RosterRow {
    /// What it is called.
    pub name: String,
    /// Its living members.
    pub members: Vec<PieceId>,
    /// `2 of 5 to act`, or nothing.
    pub state: String,
    /// Whether any of it has yet to act, or to be placed.
    pub is_waiting: bool,
    /// Selects it, or starts to place it.
    pub intent: Intent,
}

impl PlayState {
    /// What a seat of this `side` shows now.
    pub fn seat_view(&self, side: SideId) -> SeatView {
        let (call, is_called) = call(self, side);
        let Banner { text: turn, mut buttons, mut menu, .. } = Banner::new(self);
        let is_at_rest = self.is_idle() && self.tool.is_none();
        let undo = self.battle.undoable().map(|last| format!("Take back: {}", self.say(&last.caption)));
        buttons.extend(undo.map(|label| Button::new(ButtonKind::Plain, label, Intent::Undo)));
        for list in [&mut buttons, &mut menu] {
            list.retain(|button| is_at_rest && self.allows(&button.intent));
        }
        let (mut thumb, orders) = buttons.into_iter().partition(|button| *button.intent == Intent::EndTurn);
        let cards = cards::all(self).into_iter().map(|card| self.for_phone(card, &mut thumb)).collect();
        let roster = if is_at_rest { roster(self, side) } else { Vec::new() };
        SeatView { call, is_called, turn, cards, roster, thumb, orders, menu }
    }

    /// What a small screen should zoom in on: whatever is in hand and all that it can reach, or the last result.
    pub fn focus(&self) -> Vec<Point> {
        let game = self.game();
        let places = |pieces: Vec<PieceId>| pieces.into_iter().filter_map(|piece| game.piece(piece)?.at());
        let aims_at_enemies = self.info.to_aim.as_ref().is_some_and(|offer| offer.aim == Aim::Enemy);
        match (&self.mode, self.battle.pending()) {
            _ if self.tool.is_some() => Vec::new(),
            (_, Some(pending)) => match self.question() {
                Some(question) => question.guides.iter().flat_map(|guide| overlay::extent(&guide.shape)).collect(),
                None => overlay::focus(game, &pending.progress.events),
            },
            (Mode::Proposing(proposal), _) if !proposal.targets().is_empty() => {
                places([proposal.actors(), proposal.targets()].concat()).collect()
            }
            (Mode::Proposing(proposal), _) => {
                let spots = proposal.orders.iter().filter_map(|order| match order.target {
                    Some(Target::Spot(spot)) => Some(spot),
                    _ => order.to.map(|to| to.pose.at),
                });
                let round = |centre| overlay::extent(&Shape::Ring { centre, radius: ROOM_FOR_WAYPOINTS });
                spots.flat_map(round).chain(places(proposal.actors())).collect()
            }
            (Mode::Selected(Selection { aiming: Some(aiming), .. }), _) if !aims_at_enemies => {
                let role = if *aiming == Aiming::Move { Role::Move } else { Role::Range };
                let reach = self.info.piece.guides.iter().filter(|guide| guide.role == role);
                reach.flat_map(|guide| overlay::extent(&guide.shape)).collect()
            }
            (Mode::Selected(selection), _) if aims_at_enemies => {
                let legal = self.info.targets.iter().filter(|target| target.view.objections.is_empty());
                let mut pieces: Vec<PieceId> = legal.map(|target| target.view.piece).collect();
                if !pieces.is_empty() {
                    pieces.extend(&selection.pieces);
                }
                places(pieces).collect()
            }
            (Mode::Rest, _) => {
                self.last_action.result(&self.battle).map_or(Vec::new(), |it| overlay::focus(game, &it.events))
            }
            _ => Vec::new(),
        }
    }

    /// Whether this screen gives a piece its orders.
    pub(crate) fn commands(&self, piece: PieceId) -> bool {
        self.seat().is_none_or(|side| self.game().piece(piece).is_some_and(|piece| piece.side == Some(side)))
    }

    /// Whether this screen gives the pending action what it needs next.
    pub(crate) fn is_asked(&self) -> bool {
        self.seat().is_none_or(|side| self.battle.waits_for(side))
    }

    /// Whether this screen has a button for `intent`. The battle itself refuses a command that is not a seat's.
    fn allows(&self, intent: &Intent) -> bool {
        let Some(side) = self.seat() else { return true };
        let may_send = |command: &Command| self.battle.check_seat(side, command).is_ok();
        match intent {
            Intent::Send(command) | Intent::Finish(command) => may_send(command),
            Intent::Undo | Intent::Revise(_) => may_send(&Command::Undo),
            Intent::EndTurn => may_send(&self.ending_the_turn()),
            Intent::Choose(offer) => self.battle.may_order(side, &offer.order),
            Intent::Enter(Mode::Proposing(proposal)) => proposal.marked.is_none(),
            Intent::Enter(Mode::Placing(groups)) => groups.iter().flatten().all(|&piece| self.commands(piece)),
            Intent::Set(setting, _) => is_a_seats(setting),
            Intent::ToggleTool(tool) => *tool == Tool::Ruler,
            Intent::Open(link) => *link == Link::DicePhotograph,
            Intent::LineUp
            | Intent::Show(_)
            | Intent::Ignore(_)
            | Intent::CloseIn(_)
            | Intent::NextPiece
            | Intent::SetScope(_) => false,
            _ => true,
        }
    }

    /// `blocks` without the controls that are not this screen's, and without those that go under the `thumb`.
    fn for_phone(&self, blocks: Vec<Block>, thumb: &mut Vec<Button>) -> Vec<Block> {
        let kept = |block| match block {
            Block::Button(button) if button.kind == ButtonKind::Hidden || !self.allows(&button.intent) => None,
            Block::Button(button) if goes_ahead(&button) => {
                thumb.insert(0, button);
                None
            }
            Block::Header { title, close: Some(close) } if !self.allows(&close.intent) => {
                Some(Block::Header { title, close: None })
            }
            Block::Input(setting, _) if !is_a_seats(&setting) => None,
            Block::Group(layout, blocks) => {
                let blocks = self.for_phone(blocks, thumb);
                (!blocks.is_empty()).then_some(Block::Group(layout, blocks))
            }
            Block::Fold(name, blocks) => {
                let blocks = self.for_phone(blocks, thumb);
                (!blocks.is_empty()).then_some(Block::Fold(name, blocks))
            }
            block => Some(block),
        };
        blocks.into_iter().filter_map(kept).collect()
    }
}

/// Whether a button finishes its card, or starts the tapping in of dice.
fn goes_ahead(button: &Button) -> bool {
    matches!(
        (&*button.intent, button.kind),
        (Intent::Roll | Intent::EnterFaces | Intent::Open(Link::DicePhotograph), _)
            | (Intent::Confirm, ButtonKind::Finish | ButtonKind::Overrule)
            | (Intent::Set(Setting::Faces, _), ButtonKind::Plain)
    )
}

fn is_a_seats(setting: &Setting) -> bool {
    match setting {
        Setting::Option(key) => *key != options::SIDE,
        setting => matches!(setting, Setting::Faces | Setting::Answer),
    }
}

fn call(play: &PlayState, side: SideId) -> (String, bool) {
    let game = play.game();
    let need = play.battle.pending().and_then(|pending| pending.progress.need.as_ref());
    let (words, is_called) = match (need, game.turn().side) {
        (Some(Need::Rolls(_)), _) if play.is_asked() => ("Your roll", true),
        (Some(Need::Question(_)), _) if play.is_asked() => ("Your choice", true),
        (Some(_), _) => return (words::waiting_for(&play.battle), false),
        _ if game.winners().is_some() => ("The battle is over", false),
        _ if !game.turn().has_begun() => match play.battle.still_deploying().collect::<Vec<_>>()[..] {
            [] => ("Ready to start", true),
            ref sides if sides.contains(&side) => ("Set your pieces out", true),
            [other, ..] => return (format!("Waiting for {}", words::side(game, Some(other))), false),
        },
        (None, Some(active)) if active != side => {
            return (format!("{} go", text::possessive(words::side(game, Some(active)))), false);
        }
        (None, _) => ("Your go", true),
    };
    (words.to_owned(), is_called)
}

fn roster(play: &PlayState, side: SideId) -> Vec<RosterRow> {
    let game = play.game();
    let own = || game.pieces().filter(|piece| piece.side == Some(side) && piece.kind != Kind::Object);
    let riders = own().filter(|piece| piece.is_alive() && piece.aboard.is_some());
    let riders = riders.map(|rider| PieceGroup { name: &rider.name, members: vec![rider] });
    let mut rows: Vec<RosterRow> =
        formation::groups(own()).into_iter().chain(riders).map(|it| row(play, &it)).collect();
    rows.sort_by_key(|row| !row.is_waiting);
    rows
}

fn row(play: &PlayState, group: &PieceGroup<'_>) -> RosterRow {
    let (members, status) = (group.ids(), &play.summary.status);
    let those = |test: &dyn Fn(PieceId) -> bool| members.iter().copied().filter(|&it| test(it)).collect::<Vec<_>>();
    let is_on_foot = group.members[0].aboard.is_none();
    let unplaced = those(&|piece| is_on_foot && play.summary.of(piece) == Whereabouts::Unplaced);
    let waiting = those(&|piece| play.game().turn().has_begun() && status.waiting.contains(&piece));
    let is_waiting = !unplaced.is_empty() || !waiting.is_empty();
    let state = match (waiting.len(), group.members[0].aboard) {
        _ if !unplaced.is_empty() => "Tap to place".to_owned(),
        (0, _) if members.iter().all(|piece| status.acted.contains(piece)) => "Has acted".to_owned(),
        (0, Some(carrier)) => format!("Aboard {}", play.game().name(carrier)),
        (0, None) => String::new(),
        (count, _) if count == members.len() => "Yet to act".to_owned(),
        (count, _) => format!("{count} of {} yet to act", members.len()),
    };
    let intent = match (unplaced.is_empty(), waiting.is_empty()) {
        (false, _) => Intent::Enter(Mode::Placing(vec![unplaced])),
        (true, false) => Intent::select(waiting),
        (true, true) => Intent::select(Selection::squad(play.game(), members[0])),
    };
    RosterRow { name: group.name.to_owned(), members, state, is_waiting, intent }
}
