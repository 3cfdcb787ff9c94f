//! What the referee says about the pieces and orders in hand. It is asked once for each change.

use std::collections::BTreeMap;

use battle::Battle;
use rules::{Aim, Card, Need, Objection, Offer, PieceId, Sheet, Status, TargetView, verbs};

use super::mode::{Aiming, Mode, Proposal, Selection};

/// The most members of a selection whose targets are worked out.
const MOST_SHOOTERS: usize = 12;

#[derive(Default)]
pub(super) struct Advice {
    /// The first selected piece's sheet.
    pub(super) sheet: Sheet,
    /// What the rules let it do.
    pub(super) offers: Vec<Offer>,
    /// What the players can do to it by hand, or with no piece to the table.
    pub(super) by_hand: Vec<Offer>,
    /// The order that a click on the table aims.
    pub(super) armed: Option<Offer>,
    /// Each possible target, as seen by whichever selected piece has the best shot.
    pub(super) targets: Vec<TargetView>,
    /// A card for each proposed order.
    pub(super) cards: Vec<Card>,
    /// What the proposal would need first.
    pub(super) need: Option<Need>,
    /// Why the proposal cannot be carried out even with its objections waived.
    pub(super) refusal: Option<String>,
}

impl Advice {
    pub(super) fn new(battle: &Battle, status: &Status, mode: &Mode) -> Self {
        let (game, referee) = (battle.game(), battle.referee());
        match mode {
            Mode::Rest => Self { by_hand: referee.by_hand(game, None), ..Self::default() },
            Mode::Placing(_) => Self::default(),
            Mode::Selected(selection) => Self::on_selection(battle, status, selection),
            Mode::Proposing(proposal) => {
                Self { armed: armed(battle, status, &proposal.selection), ..Self::on_proposal(battle, proposal) }
            }
        }
    }

    fn on_selection(battle: &Battle, status: &Status, selection: &Selection) -> Self {
        let (game, referee, lead) = (battle.game(), battle.referee(), selection.lead());
        let offers = lead.map(|lead| referee.offers(game, Some(lead))).unwrap_or_default();
        let armed = armed(battle, status, selection);
        Self {
            sheet: lead.map(|lead| referee.sheet(game, lead)).unwrap_or_default(),
            by_hand: referee.by_hand(game, lead),
            targets: armed.as_ref().map(|armed| best_targets(battle, status, selection, armed)).unwrap_or_default(),
            offers,
            armed,
            ..Self::default()
        }
    }

    /// The objection that rules out every target alike, such as that the piece has fired. It is said once, on the card.
    pub(super) fn hindrance(&self) -> Option<&Objection> {
        let [first, rest @ ..] = self.targets.as_slice() else { return None };
        let is_shared = |objection: &&Objection| rest.iter().all(|view| view.objections.contains(objection));
        first.objections.iter().find(is_shared).filter(|_| !rest.is_empty())
    }

    fn on_proposal(battle: &Battle, proposal: &Proposal) -> Self {
        let cards = proposal.orders.iter().map(|order| battle.card(order)).collect();
        match battle.referee().resolve(battle.game(), &proposal.action(), &[]) {
            Ok(progress) => Self { cards, need: progress.need, ..Self::default() },
            Err(why) => Self { cards, refusal: Some(why.to_string()), ..Self::default() },
        }
    }
}

fn armed(battle: &Battle, status: &Status, selection: &Selection) -> Option<Offer> {
    match &selection.intent {
        Some(Aiming::Offer(offer)) => Some(Offer::clone(offer)),
        Some(Aiming::Move) => None,
        None => {
            let able = fresh(status, selection).into_iter().filter(|&piece| is_in_play(battle, status, piece));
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
    game.turn().round > 0 && (its_turn || status.waiting.contains(&piece))
}

fn main_attack(battle: &Battle, piece: PieceId) -> Option<Offer> {
    let offers = battle.referee().offers(battle.game(), Some(piece));
    offers.into_iter().find(|offer| offer.order.verb == verbs::ATTACK && offer.aim != Aim::Nothing)
}

fn is_at_enemies(offer: &Offer) -> bool {
    offer.aim == Aim::Enemy
}

fn best_targets(battle: &Battle, status: &Status, selection: &Selection, armed: &Offer) -> Vec<TargetView> {
    let in_volley = selection.intent.is_none() && is_at_enemies(armed);
    let mates = fresh(status, selection).into_iter().filter(|&piece| in_volley && Some(piece) != armed.order.actor);
    let others = mates.take(MOST_SHOOTERS).filter_map(|piece| main_attack(battle, piece).filter(is_at_enemies));
    let rank = |view: &TargetView| (view.objections.len(), view.prospect.as_ref().map(|shot| shot.distance.value.0));
    let mut best: BTreeMap<PieceId, TargetView> = BTreeMap::new();
    for view in std::iter::once(armed.clone()).chain(others).flat_map(|offer| battle.targets(&offer)) {
        if best.get(&view.piece).is_none_or(|held| rank(&view) < rank(held)) {
            best.insert(view.piece, view);
        }
    }
    best.into_values().collect()
}
