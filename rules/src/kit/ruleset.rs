//! The one interface that every ruleset stands behind.

use tabletop::Footprint;
use text::Problem;

use crate::kit::{Bodies, Orders, Pausable, Resolver};
use crate::model::{
    AnyMark, Army, AttackPreview, Catalogue, Chance, Design, Game, Guide, Kind, Line, Objection, OddsRequest, Order,
    Piece, PieceId, PieceInfo, Points, Quote, Settings, SideId, Status, TargetView,
};

/// A ruleset as menus show it.
#[derive(Clone, Copy)]
pub struct RulesetInfo {
    /// What files and commands call it: `tome`.
    pub key: &'static str,
    /// What menus call it: `Main Rules Tome`.
    pub name: &'static str,
    /// The edition that it follows, and who it is for.
    pub about: &'static str,
    /// Its ready-made armies, as the text of army files.
    pub(crate) armies: &'static [&'static str],
    /// The lists of marks that it keeps, beside those that every ruleset does.
    pub(crate) marks: &'static [&'static [&'static dyn AnyMark]],
    /// Builds it, with the settings' switches and house rules.
    pub(crate) open: fn(&Settings) -> Result<Box<dyn Ruleset>, Problem>,
}

/// What a design comes to under the rules.
pub(crate) struct Blueprint {
    pub(crate) kind: Kind,
    pub(crate) footprint: Option<Footprint>,
    pub(crate) line: Line,
}

/// One game's rules. Every method is pure. The [`Referee`](crate::Referee) does whatever all rulesets share.
pub(crate) trait Ruleset: Bodies + Orders + Send + Sync {
    /// Its menus, house rules included. The referee fills in the verbs.
    fn catalogue(&self) -> Catalogue;

    /// A house-rule file that names the battle's unit in each length that its house rules leave without one.
    fn house_rule_lengths(&self) -> String {
        String::new()
    }

    /// Prices a design, or names its unknown key or unreadable stat with the remedy.
    fn blueprint(&self, design: &Design) -> Result<Blueprint, String>;

    /// Every building rule that an army of readable designs breaks, the points limit among them.
    fn inspect(&self, army: &Army, cost: Points) -> Vec<Objection>;

    /// Odds away from any table, for designs that are readable.
    fn quote(&self, query: &OddsRequest) -> Result<Quote, String>;

    /// Who has yet to act, and what must not be forgotten.
    fn status(&self, game: &Game) -> Status;

    /// Whether a side's one go in this round is over. Where sides have many, none is.
    fn has_had_its_go(&self, _game: &Game, _side: SideId) -> bool {
        false
    }

    /// A piece's stats, badges and guides.
    fn piece_info(&self, game: &Game, piece: &Piece) -> PieceInfo;

    /// The ground that a piece can reach with the move that its info gives it.
    fn reach(&self, game: &Game, piece: &Piece) -> Option<Guide>;

    /// The order as an attack, if it is one. This and `objections` are asked for every target, so they must be quick.
    fn preview(&self, game: &Game, order: &Order) -> Option<AttackPreview>;

    /// `objections` and `preview` for one order at each of `targets`. Override it to share work between them.
    fn survey(&self, game: &Game, mut order: Order, targets: &[PieceId]) -> Vec<TargetView> {
        targets.iter().map(|&piece| target_view(self, game, &mut order, piece)).collect()
    }

    /// The chance that these attacks on one piece kill it, where one can change the odds of the next.
    fn volley_kill(&self, _: &Game, _: &[&Order]) -> Option<Chance> {
        None
    }

    /// Charges an attack to its actor without settling it, as when the players mark the result by hand.
    fn spend(&self, resolver: &mut Resolver<'_>, order: &Order) -> Pausable;

    /// Follows up any order, by hand or not: what deaths set off, and the end of the game.
    fn settle(&self, resolver: &mut Resolver<'_>) -> Pausable;
}

/// Aims `order` at `piece`, and asks a ruleset about it.
pub(crate) fn target_view(
    rules: &(impl Ruleset + ?Sized),
    game: &Game,
    order: &mut Order,
    piece: PieceId,
) -> TargetView {
    order.target = Some(piece.into());
    TargetView { piece, objections: rules.objections(game, order), preview: rules.preview(game, order) }
}
