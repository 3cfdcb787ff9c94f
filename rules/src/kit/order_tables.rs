//! Finding an order's kind in a ruleset's tables, and what follows from that for every ruleset alike.

use crate::kit::resolver::NO_ACTOR;
use crate::kit::{
    Bodies, Objections, OrderContext, OrderKind, Pausable, Pause, ReadContext, Resolver, Sides, WriteContext, titled,
};
use crate::model::{Aim, AvailableOrder, Card, Field, Game, Objection, Order, Piece, VerbInfo};

/// A kind of order, with one order of that kind.
type Found<'a, R, A> = Option<(&'static OrderKind<R, A>, OrderContext<'a, R, A>)>;

/// A ruleset's kinds of order, in the order that they are offered.
pub(crate) trait OrderTables: Bodies + Sized + 'static {
    /// Its verbs, each of which converts to its key.
    type Verb: Copy + Into<&'static str>;
    /// What an order sets off and leaves for [`finish`](Self::finish).
    type Pending: Default;

    const SIDE_ORDERS: &[OrderKind<Self, Sides>];

    fn piece_orders(&self) -> impl Iterator<Item = &'static OrderKind<Self>>;

    /// Objections to any order that a piece is given.
    fn check_any(_: OrderContext<'_, Self>, _: &mut Objections) {}

    /// Fields on the card of any order that a piece is given.
    fn fields_of_any(_: OrderContext<'_, Self>) -> Vec<Field> {
        Vec::new()
    }

    /// Settles what an order has left pending.
    fn finish(_: &mut WriteContext<'_, '_, Self>) -> Pausable {
        Ok(())
    }

    fn view<'a>(&'a self, game: &'a Game) -> ReadContext<'a, Self> {
        ReadContext { rules: self, game }
    }

    /// The order as one to a piece; none if it is to the sides, or names no piece that is in the battle.
    fn piece_order<'a>(&'a self, game: &'a Game, order: &'a Order) -> Found<'a, Self, Piece> {
        let kind = self.piece_orders().find(|kind| order.verb == kind.verb.into())?;
        Some((
            kind,
            OrderContext { view: self.view(game), actor: game.piece(kind.actor(order)?)?, verb: kind.verb, order },
        ))
    }

    fn side_order<'a>(&'a self, game: &'a Game, order: &'a Order) -> Found<'a, Self, Sides> {
        let kind = Self::SIDE_ORDERS.iter().find(|kind| order.verb == kind.verb.into())?;
        Some((kind, OrderContext { view: self.view(game), actor: &Sides, verb: kind.verb, order }))
    }
}

/// The part of a [`Ruleset`](super::Ruleset) that comes from its [`OrderTables`].
pub(crate) trait Orders {
    fn verbs(&self) -> Vec<VerbInfo>;

    /// What a piece could do now, its main attack first; or with no piece, what the sides could do.
    fn offers(&self, game: &Game, piece: Option<&Piece>) -> Vec<AvailableOrder>;

    /// Those of one verb, which is far quicker.
    fn offers_of(&self, game: &Game, piece: &Piece, verb: &str) -> Vec<AvailableOrder>;

    /// Every reason why an order breaks the rules.
    fn objections(&self, game: &Game, order: &Order) -> Vec<Objection>;

    /// The order's card. The referee fills in its objections, its attack and its roll.
    fn card(&self, game: &Game, order: &Order) -> Card;

    /// Carries out an order, objections or not. The referee has logged the `Attack` event and settled any close call.
    fn resolve(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable;

    /// Carries out what needs no dice of an order that was given in `game`, and whose result the players have marked.
    fn resolve_unrolled(&self, resolver: &mut Resolver<'_>, game: &Game, order: &Order) -> Pausable;
}

impl<R: OrderTables> Orders for R {
    fn verbs(&self) -> Vec<VerbInfo> {
        R::SIDE_ORDERS.iter().map(OrderKind::info).chain(self.piece_orders().map(OrderKind::info)).collect()
    }

    fn offers(&self, game: &Game, piece: Option<&Piece>) -> Vec<AvailableOrder> {
        let view = self.view(game);
        let mut offers: Vec<AvailableOrder> = match piece {
            Some(piece) if !piece.is_alive() => Vec::new(),
            Some(piece) => self.piece_orders().flat_map(|kind| kind.offers(view, piece, Some(piece.id))).collect(),
            None => R::SIDE_ORDERS.iter().flat_map(|kind| kind.offers(view, &Sides, None)).collect(),
        };
        offers.retain(|offer| offer.aim != Aim::Nothing || self.objections(game, &offer.order).is_empty());
        offers
    }

    fn offers_of(&self, game: &Game, piece: &Piece, verb: &str) -> Vec<AvailableOrder> {
        let kinds = self.piece_orders().filter(|kind| piece.is_alive() && verb == kind.verb.into());
        kinds.flat_map(|kind| kind.offers(self.view(game), piece, Some(piece.id))).collect()
    }

    fn objections(&self, game: &Game, order: &Order) -> Vec<Objection> {
        let mut found = Objections::default();
        if let Some((kind, act)) = self.piece_order(game, order) {
            kind.object(act, &mut found);
            R::check_any(act, &mut found);
        } else if let Some((kind, act)) = self.side_order(game, order) {
            kind.object(act, &mut found);
        } else {
            found.add("", NO_ACTOR);
        }
        found.into_vec()
    }

    fn card(&self, game: &Game, order: &Order) -> Card {
        if let Some((kind, act)) = self.piece_order(game, order) {
            let mut card = (kind.card)(act);
            card.fields.extend(R::fields_of_any(act));
            return card;
        }
        self.side_order(game, order).map_or_else(|| titled(order.verb.title()), |(kind, act)| (kind.card)(act))
    }

    fn resolve(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable {
        let before = resolver.game.clone();
        let mut play = WriteContext::new(self, resolver, order);
        if let Some((kind, act)) = self.piece_order(&before, order) {
            (kind.perform)(act, &mut play)?;
        } else if let Some((kind, act)) = self.side_order(&before, order) {
            (kind.perform)(act, &mut play)?;
        } else {
            return Err(Pause::impossible(NO_ACTOR));
        }
        R::finish(&mut play)
    }

    fn resolve_unrolled(&self, resolver: &mut Resolver<'_>, game: &Game, order: &Order) -> Pausable {
        let Some((kind, act)) = self.piece_order(game, order) else { return Ok(()) };
        let mut play = WriteContext::new(self, resolver, order);
        (kind.unrolled)(act, &mut play)?;
        R::finish(&mut play)
    }
}
