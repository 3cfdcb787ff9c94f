//! What the referee says about the pieces and orders in hand. It is asked once for each change.

use battle::Battle;
use rules::{
    Action, Aim, AvailableOrder, Card, Event, Need, Objection, Order, PieceId, PieceInfo, Status, Turn, VolleyOdds,
    verbs,
};

use crate::{Aiming, Mode, PlayState, Selection, TargetInfo, orders, targets};

/// The most members of a selection whose targets are worked out. Each costs a pass over every enemy.
const MOST_SHOOTERS: usize = 12;

#[derive(Default)]
pub(crate) struct SelectionInfo {
    /// The first selected piece's stats, badges and rings.
    pub(crate) piece: PieceInfo,
    /// What the rules let it do.
    pub(crate) offers: Vec<AvailableOrder>,
    /// What the players can do to it by hand, or with no piece to the table.
    pub(crate) by_hand: Vec<AvailableOrder>,
    /// The order that a click on the table aims.
    pub(crate) to_aim: Option<AvailableOrder>,
    /// Nearest first.
    pub(crate) targets: Vec<TargetInfo>,
    /// A card for each proposed order.
    pub(crate) cards: Vec<Card>,
    /// What a volley is likely to do.
    pub(crate) volley: Option<VolleyOdds>,
    /// Those of the selection who have no part in it, each with the rules' reason if they have one.
    pub(crate) holding: Vec<(PieceId, Option<Objection>)>,
    /// The shots that they would fire if the host overruled that.
    pub(crate) held_shots: Vec<Order>,
    /// A volley of several shots as it would be if shared out, and if gathered on its first target.
    pub(crate) spreads: Option<[Vec<Order>; 2]>,
    /// What the proposal would need first.
    pub(crate) need: Option<Need>,
    /// The go that the proposal would lead to before any dice, if that is another.
    pub(crate) next_go: Option<Turn>,
    /// Why the proposal cannot be carried out even with its objections waived.
    pub(crate) refusal: Option<String>,
}

impl SelectionInfo {
    pub(crate) fn new(play: &PlayState) -> Self {
        let (battle, game, referee) = (play.battle(), play.game(), play.battle.referee());
        let to_aim = play.mode.selection().and_then(|selection| to_aim(battle, &play.summary.status, selection));
        let to_aim = to_aim.filter(|offer| offer.order.actor.is_none_or(|actor| play.commands(actor)));
        let mut info = Self { to_aim, ..Self::default() };
        match &play.mode {
            Mode::Rest => info.by_hand = referee.by_hand(game, None),
            Mode::Placing(_) => {}
            Mode::Selected(selection) => {
                info.by_hand = referee.by_hand(game, selection.lead());
                if let Some(lead) = selection.lead() {
                    info.piece = referee.piece_info(game, lead);
                    info.piece.guides.splice(0..0, referee.reach(game, lead));
                    info.offers = referee.offers(game, Some(lead));
                }
                if let Some(to_aim) = &info.to_aim {
                    info.targets = targets::best(play, &attacks(battle, &play.summary.status, selection, to_aim));
                }
            }
            Mode::Proposing(proposal) => {
                info.cards = proposal.orders.iter().map(|order| battle.card(order)).collect();
                if proposal.is_volley() {
                    let aimed = proposal.targets();
                    let targets = aimed.first().map(|&it| Selection::squad(game, it)).unwrap_or_default();
                    let idle = proposal.selection.pieces.iter().filter(|piece| !proposal.actors().contains(piece));
                    info.holding = idle.map(|&piece| (piece, referee.why_holding(game, piece, &targets))).collect();
                    let held = info.holding.iter().filter(|_| play.seat().is_none());
                    info.held_shots = held.flat_map(|&(piece, _)| orders::volley(battle, &[piece], &aimed)).collect();
                    let spread = |targets: &[PieceId]| orders::volley(battle, &proposal.selection.pieces, targets);
                    info.spreads = (proposal.orders.len() > 1).then(|| [spread(&targets), spread(&aimed[..1])]);
                    info.volley = referee.volley_odds(game, &proposal.orders).filter(|_| !play.options.hide_odds);
                }
                match referee.resolve(game, &proposal.action(), &[]) {
                    Ok(progress) => {
                        // A volley gathers its dice before anything happens, so its first shot is tried alone.
                        let first =
                            proposal.orders.first().filter(|_| proposal.is_volley() && proposal.orders.len() > 1);
                        let alone = first
                            .and_then(|shot| referee.resolve(game, &Action::from(shot.clone()).anyway(), &[]).ok());
                        let events = alone.map_or(progress.events, |alone| alone.events);
                        let go = |event: Event| if let Event::Turn { turn } = event { Some(turn) } else { None };
                        info.next_go = events.into_iter().rev().find_map(go).filter(|go| go != game.turn());
                        info.need = progress.need;
                    }
                    Err(why) => info.refusal = Some(why.to_string()),
                }
            }
        }
        info
    }

    /// Whether any proposed order has an objection.
    pub(crate) fn breaks_rules(&self) -> bool {
        self.cards.iter().any(|card| !card.objections.is_empty())
    }

    /// Whether any target has no objection.
    pub(crate) fn has_legal_target(&self) -> bool {
        self.targets.iter().any(|target| target.view.objections.is_empty())
    }

    pub(crate) fn target(&self, piece: PieceId) -> Option<&TargetInfo> {
        self.targets.iter().find(|target| target.view.piece == piece)
    }

    /// The objection that rules out every target alike, such as that the piece has fired. The card says it once.
    pub(crate) fn shared_objection(&self) -> Option<&Objection> {
        let [first, _, ..] = self.targets.as_slice() else { return None };
        let is_shared = |objection: &&Objection| self.targets.iter().all(|it| it.view.objections.contains(objection));
        first.view.objections.iter().find(is_shared)
    }
}

fn to_aim(battle: &Battle, status: &Status, selection: &Selection) -> Option<AvailableOrder> {
    match &selection.aiming {
        Some(Aiming::Order(offer)) => Some(AvailableOrder::clone(offer)),
        Some(Aiming::Move) => None,
        None => {
            let able = fresh(status, selection).into_iter().filter(|&piece| is_in_play(battle, status, piece));
            if selection.pieces.len() == 1 {
                return able.filter_map(|piece| usable_attack(battle, piece)).next();
            }
            let mut attacks = able.filter_map(|piece| main_attack(battle, piece));
            // A squad's grenadier does not stop its volley.
            attacks.clone().find(is_at_enemies).or_else(|| attacks.next())
        }
    }
}

/// Those of the selection that have not acted, or all of it if every one has.
fn fresh(status: &Status, selection: &Selection) -> Vec<PieceId> {
    let fresh: Vec<PieceId> = selection.pieces.iter().copied().filter(|piece| !status.acted.contains(piece)).collect();
    if fresh.is_empty() { selection.pieces.clone() } else { fresh }
}

/// Whether it is a piece's go, so that a click on an enemy means to attack and not to look.
fn is_in_play(battle: &Battle, status: &Status, piece: PieceId) -> bool {
    let game = battle.game();
    let its_turn = game.turn().side.is_none() || game.piece(piece).is_some_and(|piece| piece.side == game.turn().side);
    game.turn().has_begun() && (its_turn || status.waiting.contains(&piece))
}

fn aimed_attacks(battle: &Battle, piece: PieceId) -> impl Iterator<Item = AvailableOrder> {
    let offers = battle.referee().offers(battle.game(), Some(piece));
    offers.into_iter().filter(|offer| offer.order.verb == verbs::ATTACK && offer.aim != Aim::Nothing)
}

fn main_attack(battle: &Battle, piece: PieceId) -> Option<AvailableOrder> {
    aimed_attacks(battle, piece).next()
}

/// The main attack, unless it reaches no enemy and another does.
fn usable_attack(battle: &Battle, piece: PieceId) -> Option<AvailableOrder> {
    let offers: Vec<AvailableOrder> = aimed_attacks(battle, piece).collect();
    let main = offers.first()?;
    let at_enemies = || offers.iter().filter(|offer| is_at_enemies(offer));
    // Each try costs a pass over every enemy.
    if !is_at_enemies(main) || at_enemies().count() == 1 {
        return Some(main.clone());
    }
    let reaches = |offer: &&AvailableOrder| battle.targets(offer).iter().any(|view| view.objections.is_empty());
    Some(at_enemies().find(reaches).unwrap_or(main).clone())
}

fn is_at_enemies(offer: &AvailableOrder) -> bool {
    offer.aim == Aim::Enemy
}

/// The `to_aim` offer, and in a volley the attacks of the rest of the selection.
fn attacks(battle: &Battle, status: &Status, selection: &Selection, to_aim: &AvailableOrder) -> Vec<AvailableOrder> {
    let mut offers = vec![to_aim.clone()];
    if selection.aiming.is_none() && is_at_enemies(to_aim) {
        let mates = fresh(status, selection).into_iter().filter(|&piece| Some(piece) != to_aim.order.actor);
        offers.extend(mates.take(MOST_SHOOTERS).filter_map(|piece| main_attack(battle, piece)).filter(is_at_enemies));
    }
    offers
}
