//! What a rule is handed: a game to read, an order to judge, or a game to change.

use derive_more::{Deref, DerefMut};

use crate::kit::{OrderTables, Resolver, Space, targeting};
use crate::model::{Game, Order, Piece};

/// A game under its rules.
pub(crate) struct ReadContext<'a, R> {
    pub(crate) rules: &'a R,
    pub(crate) game: &'a Game,
}

/// An order with its verb parsed, and the piece or the [`Sides`] that it is given to.
#[derive(Deref)]
pub(crate) struct OrderContext<'a, R: OrderTables, A = Piece> {
    #[deref]
    pub(crate) view: ReadContext<'a, R>,
    pub(crate) actor: &'a A,
    pub(crate) verb: R::Verb,
    pub(crate) order: &'a Order,
}

/// Stands where the actor would, in an order that is given to no piece.
pub(crate) struct Sides;

/// A game that an order is changing.
#[derive(Deref, DerefMut)]
pub(crate) struct WriteContext<'a, 'r, R: OrderTables> {
    pub(crate) rules: &'a R,
    pub(crate) order: &'a Order,
    pub(crate) pending: R::Pending,
    #[deref(forward)]
    #[deref_mut(forward)]
    resolver: &'a mut Resolver<'r>,
}

// Derived copies would ask for the rules themselves to be copied.
impl<R> Copy for ReadContext<'_, R> {}

impl<R> Clone for ReadContext<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R: OrderTables, A> Copy for OrderContext<'_, R, A> {}

impl<R: OrderTables, A> Clone for OrderContext<'_, R, A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, R: OrderTables> ReadContext<'a, R> {
    /// What is solid on the table.
    pub(crate) fn space(self) -> Space<'a> {
        Space::new(self.game, self.rules)
    }
}

impl<R: OrderTables, A> OrderContext<'_, R, A> {
    /// The order's target as a part of a phrase.
    pub(crate) fn target_name(self) -> String {
        self.order.target.map_or_else(|| "something".to_owned(), |target| targeting::name(self.game, target))
    }
}

impl<'a, 'r, R: OrderTables> WriteContext<'a, 'r, R> {
    pub(crate) fn new(rules: &'a R, resolver: &'a mut Resolver<'r>, order: &'a Order) -> Self {
        Self { rules, order, pending: R::Pending::default(), resolver }
    }

    /// The game as the order has left it so far.
    pub(crate) fn view(&self) -> ReadContext<'_, R> {
        self.rules.view(&self.resolver.game)
    }

    /// The players' dice.
    pub(crate) fn roller(&mut self) -> &mut Resolver<'r> {
        self.resolver
    }
}
