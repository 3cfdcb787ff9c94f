//! One kind of order, from its button to its dice. A ruleset is a table of these.

use crate::kit::{Objections, OrderContext, OrderTables, Pausable, ReadContext, Sides, WriteContext};
use crate::model::{Aim, AvailableOrder, Card, Order, Part, Phrase, Piece, PieceId, VerbInfo, parts};

type Offers<R, A> = fn(ReadContext<'_, R>, &A, Order) -> Vec<AvailableOrder>;
type Check<R, A> = fn(OrderContext<'_, R, A>, &mut Objections);
type Perform<R, A> = fn(OrderContext<'_, R, A>, &mut WriteContext<'_, '_, R>) -> Pausable;

/// A kind of order under the rules `R`, which is given to a piece or to the [`Sides`].
pub(crate) struct OrderKind<R: OrderTables, A = Piece> {
    pub(super) verb: R::Verb,
    help: &'static str,
    aliases: &'static [&'static str],
    parts: &'static [Part],
    options: &'static [&'static str],
    is_minor: bool,
    timing: Check<R, A>,
    offer: Offers<R, A>,
    check: Check<R, A>,
    pub(super) card: fn(OrderContext<'_, R, A>) -> Card,
    pub(super) perform: Perform<R, A>,
    pub(super) unrolled: Perform<R, A>,
}

impl<R: OrderTables> OrderKind<R> {
    /// An order that a piece is given. `help` says what it does, in a sentence.
    pub(crate) const fn for_piece(verb: R::Verb, help: &'static str) -> Self {
        Self::new(verb, help).parts(parts::ALONE)
    }

    /// The piece that an order of this kind is given to. One that is done to its subject may name that as its target.
    pub(super) fn actor(&self, order: &Order) -> Option<PieceId> {
        if self.parts.contains(&Part::Subject) { order.target_piece().or(order.actor) } else { order.actor }
    }
}

impl<R: OrderTables> OrderKind<R, Sides> {
    /// An order that is given to no piece.
    pub(crate) const fn for_sides(verb: R::Verb, help: &'static str) -> Self {
        Self::new(verb, help)
    }
}

impl<R: OrderTables, A> OrderKind<R, A> {
    const fn new(verb: R::Verb, help: &'static str) -> Self {
        Self {
            verb,
            help,
            aliases: &[],
            parts: parts::NONE,
            options: &[],
            is_minor: false,
            timing: |_, _| {},
            offer: |_, _, _| Vec::new(),
            check: |_, _| {},
            card: |act| titled(act.order.verb.title()),
            perform: |_, _| Ok(()),
            unrolled: |_, _| Ok(()),
        }
    }

    /// Other words for it in an orders file.
    pub(crate) const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(crate) const fn parts(self, parts: &'static [Part]) -> Self {
        Self { parts, ..self }
    }

    pub(crate) const fn options(self, options: &'static [&'static str]) -> Self {
        Self { options, ..self }
    }

    /// It is nearly always possible and seldom wanted, so a menu can fold it away.
    pub(crate) const fn minor(self) -> Self {
        Self { is_minor: true, ..self }
    }

    /// Why it cannot be given now, whatever it is aimed at. While there is such a reason, it is not offered.
    pub(crate) const fn timing(self, timing: Check<R, A>) -> Self {
        Self { timing, ..self }
    }

    /// Its buttons, given the bare order. Those that need no aim and have an objection are weeded out afterwards.
    pub(crate) const fn offer(self, offer: Offers<R, A>) -> Self {
        Self { offer, ..self }
    }

    /// Its objections, beyond those of its timing.
    pub(crate) const fn check(self, check: Check<R, A>) -> Self {
        Self { check, ..self }
    }

    pub(crate) const fn card(self, card: fn(OrderContext<'_, R, A>) -> Card) -> Self {
        Self { card, ..self }
    }

    /// Carries it out, objections or not. The order's context shows the game as it stood before.
    pub(crate) const fn perform(self, perform: Perform<R, A>) -> Self {
        Self { perform, ..self }
    }

    /// What it does when the players mark its result with no dice, beyond what [`spend`](super::Ruleset::spend) does.
    pub(crate) const fn unrolled(self, unrolled: Perform<R, A>) -> Self {
        Self { unrolled, ..self }
    }

    pub(super) fn info(&self) -> VerbInfo {
        VerbInfo::new(self.verb.into(), self.aliases, self.parts, self.options, self.help)
    }

    pub(super) fn offers(&self, view: ReadContext<'_, R>, actor: &A, id: Option<PieceId>) -> Vec<AvailableOrder> {
        let (order, mut found) = (Order { actor: id, ..Order::new(self.verb.into()) }, Objections::default());
        (self.timing)(OrderContext { view, actor, verb: self.verb, order: &order }, &mut found);
        let mut offers = if found.is_empty() { (self.offer)(view, actor, order) } else { Vec::new() };
        offers.iter_mut().for_each(|offer| offer.is_minor |= self.is_minor);
        offers
    }

    pub(super) fn object(&self, act: OrderContext<'_, R, A>, found: &mut Objections) {
        (self.timing)(act, found);
        (self.check)(act, found);
    }
}

/// An offer that needs no pointing.
pub(crate) fn whole(label: impl Into<Phrase>, order: Order) -> AvailableOrder {
    AvailableOrder::new(label, order, Aim::Nothing)
}

/// One offer if `wanted`, or none.
pub(crate) fn offer_if(wanted: bool, label: &str, order: Order, aim: Aim) -> Vec<AvailableOrder> {
    if wanted { vec![AvailableOrder::new(label, order, aim)] } else { Vec::new() }
}

/// A card with only its title.
pub(crate) fn titled(title: impl Into<Phrase>) -> Card {
    Card { title: title.into(), ..Card::default() }
}

/// The ids of those rules that apply, for a card.
pub(crate) fn applying<const N: usize>(rules: [(bool, &'static str); N]) -> impl Iterator<Item = &'static str> {
    rules.into_iter().filter(|(applies, _)| *applies).map(|(_, id)| id)
}
