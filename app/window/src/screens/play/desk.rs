//! What every part of the play screen reads in a frame, and how it asks for changes.

use std::cell::RefCell;

use battle::{Battle, Command};
use live::{Health, Picture};
use rules::{Action, Aim, Game, Offer, Order, Phrase, PieceId, Target, verbs};
use tabletop::{Inches, Point, TagId};
use vision::{FeedState, Warning};

use super::advice::Advice;
use super::controls::Control;
use super::mode::{Aiming, Mode, Proposal, Selection};
use super::panels::Panel;
use super::standing::Standing;
use super::tools::Tool;
use crate::route::Route;
use crate::shell::Shell;
use crate::words;

/// A change that waits for the end of the frame.
pub(super) enum Request {
    /// Runs a command.
    Run(Command),
    /// Runs commands that finish what is in hand, stopping at the first that is refused.
    Settle(Vec<Command>),
    Become(Mode),
    Use(Control),
    Show(Option<Panel>),
    Leave(Route),
    /// Zooms in on a point.
    CloseIn(Point),
    /// Puts away the last result.
    Dismiss,
    /// Stops asking about tags that stand for nobody.
    Ignore(Vec<TagId>),
    Warn(String),
    /// Shows the camera's whole picture, and asks whether to keep it.
    OfferWholePicture,
    KeepTableOnly,
}

/// How the players like the table shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Looks {
    pub(super) map: bool,
    pub(super) television: bool,
    pub(super) names: bool,
    pub(super) hide_odds: bool,
}

/// The cameras and the recording.
#[derive(Default)]
pub(super) struct Watch {
    pub(super) health: Health,
    pub(super) is_recording: bool,
    pub(super) picture: Option<Picture>,
}

impl Watch {
    pub(super) fn has_picture(&self) -> bool {
        self.picture.is_some()
    }

    /// Whether the picture is moving, and not a photograph or the end of a film.
    pub(super) fn is_live(&self) -> bool {
        self.health.feeds.iter().any(|feed| feed.state == FeedState::Running)
    }

    /// Whether a camera has stopped sending pictures.
    pub(super) fn is_lost(&self) -> bool {
        let is_down =
            |state: &FeedState| matches!(state, FeedState::Stalled | FeedState::Reconnecting(_) | FeedState::Failed(_));
        self.health.feeds.iter().any(|feed| is_down(&feed.state))
    }

    /// What is amiss with the cameras, in one quiet line.
    pub(super) fn note(&self) -> Option<String> {
        match self.health.warnings.first() {
            _ if self.is_lost() => Some("The camera is lost: using the last positions.".to_owned()),
            Some(Warning::NoTable { .. }) => {
                Some("The camera cannot find the table: using the last positions.".to_owned())
            }
            warning => warning.map(|warning| words::sentence(&format!("{warning}."))),
        }
    }

    /// The picture, once it has been matched to the table.
    pub(super) fn table(&self) -> Option<&Picture> {
        self.picture.as_ref().filter(|picture| picture.camera.is_some())
    }
}

pub(super) struct Desk<'a> {
    pub(super) battle: &'a Battle,
    pub(super) game: &'a Game,
    pub(super) standing: &'a Standing,
    pub(super) advice: &'a Advice,
    pub(super) mode: &'a Mode,
    pub(super) tool: Option<Tool>,
    pub(super) panel: Option<Panel>,
    pub(super) looks: Looks,
    pub(super) ignored: &'a [TagId],
    pub(super) watch: &'a Watch,
    pub(super) shell: RefCell<&'a mut Shell>,
    pub(super) requests: RefCell<Vec<Request>>,
}

impl Desk<'_> {
    pub(super) fn is_on_map(&self) -> bool {
        self.looks.map || self.watch.table().is_none()
    }

    pub(super) fn ask(&self, request: Request) {
        self.requests.borrow_mut().push(request);
    }

    pub(super) fn run(&self, command: Command) {
        self.ask(Request::Run(command));
    }

    pub(super) fn enter(&self, mode: Mode) {
        self.ask(Request::Become(mode));
    }

    pub(super) fn select(&self, pieces: Vec<PieceId>) {
        self.enter(Mode::select(pieces));
    }

    pub(super) fn edit(&self, caption: impl Into<Phrase>, events: Vec<rules::Event>) {
        self.run(Command::Edit { caption: caption.into(), events });
    }

    /// Declares orders with no card first. Any objection is waived, and logged.
    pub(super) fn declare(&self, orders: impl Into<Action>) {
        self.ask(Request::Settle(vec![Command::Declare(orders.into().anyway())]));
    }

    pub(super) fn say(&self, phrase: &Phrase) -> String {
        self.game.say(phrase)
    }

    pub(super) fn length(&self, length: Inches) -> String {
        self.game.settings().length(length)
    }

    /// Acts on a pressed offer: aims it, shows its card, or where there is nothing to decide carries it out.
    pub(super) fn take(&self, offer: &Offer) {
        let pieces = match offer.order.actor {
            Some(actor) => vec![actor],
            None => Vec::new(),
        };
        let selection = Selection { pieces, intent: Some(Aiming::Offer(offer.clone().into())) };
        if offer.order.verb == verbs::MOVE && offer.aim != Aim::Nothing {
            self.enter(Mode::Selected(Selection { pieces: self.mode.pieces().to_vec(), intent: Some(Aiming::Move) }));
        } else if offer.aim != Aim::Nothing {
            self.enter(Mode::Selected(selection));
        } else if offer.order.verb == verbs::GIVE {
            self.enter(Mode::Proposing(self.changing_sides(&offer.order)));
        } else if self.is_plain(&offer.order) {
            self.declare(self.for_all(offer));
        } else {
            self.enter(Mode::Proposing(Proposal::new(selection, vec![offer.order.clone()])));
        }
    }

    /// The whole selection going over to the side that `order`'s card proposes.
    fn changing_sides(&self, order: &Order) -> Proposal {
        let mut order = order.clone();
        order.options = self.battle.card(&order).fields.into_iter().map(|field| (field.key, field.value)).collect();
        let pieces = self.mode.pieces().to_vec();
        let orders = pieces.iter().map(|&piece| order.clone().by(piece)).collect();
        Proposal::new(Selection { pieces, intent: None }, orders)
    }

    /// An offer's order, and if that gets a piece in or out of something, the same for the rest of the selection.
    fn for_all(&self, offer: &Offer) -> Vec<Order> {
        let mates = self.mode.pieces().iter().filter(|&&mate| Some(mate) != offer.order.actor);
        let theirs = mates.flat_map(|&mate| self.battle.referee().offers(self.game, Some(mate)));
        let is_boarding = self.boarding(&offer.order).is_some();
        let alike = theirs.filter(|other| is_boarding && other.label == offer.label).map(|other| other.order);
        std::iter::once(offer.order.clone()).chain(alike).collect()
    }

    /// What an order would leave its actor aboard, if it changes that with no dice and no question.
    pub(super) fn boarding(&self, order: &Order) -> Option<Option<PieceId>> {
        let tried = self.battle.referee().resolve(self.game, &Action::from(order.clone()).anyway(), &[]).ok()?;
        tried.events.iter().filter(|_| tried.need.is_none()).find_map(|event| match event {
            rules::Event::Boarded { piece, carrier } if Some(*piece) == order.actor => Some(*carrier),
            _ => None,
        })
    }

    /// Whether an order's card would have nothing on it but its title.
    pub(super) fn is_plain(&self, order: &Order) -> bool {
        let card = self.battle.card(order);
        card.fields.is_empty() && card.objections.is_empty() && card.roll.is_none() && card.caught.is_empty()
    }

    /// Shots shared out over `clicked`'s squad, with one for `clicked` itself if anybody has it.
    fn volley(&self, shooters: &[PieceId], clicked: PieceId) -> Vec<Order> {
        let referee = self.battle.referee();
        let mut orders = referee.volley(self.game, shooters, &Selection::squad(self.game, clicked));
        if orders.iter().all(|order| order.target_piece() != Some(clicked)) {
            let can = |order: &&mut Order| referee.objections(self.game, &Order::clone(order).at(clicked)).is_empty();
            orders.iter_mut().find(can).into_iter().for_each(|order| order.target = Some(clicked.into()));
        }
        orders
    }

    /// Puts a card up for `offer` at `target`. Several pieces fire a volley at the target's squad.
    pub(super) fn aim(&self, selection: &Selection, offer: &Offer, target: Target) {
        let orders = match target {
            Target::Piece(piece) if selection.pieces.len() > 1 && offer.aim == Aim::Enemy => {
                self.volley(&selection.pieces, piece)
            }
            _ => Vec::new(),
        };
        let orders = if orders.is_empty() { vec![offer.order.clone().at(target)] } else { orders };
        self.enter(Mode::Proposing(Proposal::new(selection.clone(), orders)));
    }
}
