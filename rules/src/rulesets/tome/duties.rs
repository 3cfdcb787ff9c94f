//! What a side must do before its turn can end.

use tabletop::{Inches, Point};

use super::context::{ReadContext, WriteContext, heading};
use super::kerpow::Row;
use super::marks::VENDETTA;
use super::profile::Arm;
use super::verb::Verb;
use crate::kit::{Objections, OrderTables, Orders};
use crate::model::{Event, Order, Piece, SideId, verbs};

/// A compulsory run may end this far short, since nobody measures one more finely.
pub(super) const SHORTFALL: Inches = Inches(0.5);

pub(super) fn check(view: ReadContext<'_>, found: &mut Objections) {
    if !view.game.turn().has_begun() {
        return;
    }
    let own = view.living().filter(|piece| piece.side == view.game.turn().side && piece.aboard.is_none());
    for vehicle in own.filter(|piece| view.is_vehicle(piece)) {
        let (id, run) = (vehicle.id, view.run_left(vehicle));
        if let Some((rule, _)) = view.runaway(vehicle).filter(|_| run > SHORTFALL * 2.0 && view.can_move(vehicle)) {
            found.add(rule, format!("{id} must first run straight on for {run}"));
        }
        let can_land = || view.rules.objections(view.game, &Order::new(Verb::Land.into()).by(id)).is_empty();
        found.when(view.is_under(vehicle, Row::PitStop) && can_land(), "T-14.2", || format!("{id} must first land"));
        if let Some(foe) = view.profile(vehicle).arms().find_map(|arm| view.sworn_target(vehicle, arm)) {
            found.add("T-14.2", format!("{id} must first attack {}, its sworn enemy", foe.id));
        }
    }
    view.rules.edition.duties(view, found);
}

impl<'a> ReadContext<'a> {
    /// How far a vehicle has yet to go if it cannot stop: to the end of its move, or to the table's edge.
    pub(super) fn run_left(self, vehicle: &'a Piece) -> Inches {
        let (left, Some(at)) = (self.move_left(vehicle), vehicle.at()) else { return Inches::ZERO };
        left * self.space().share_on_table(at, at.stepped(heading(vehicle), left)).unwrap_or(1.0)
    }

    /// T-14.2, row 10: what a vehicle has sworn to destroy, if a weapon of its can be fired at that now.
    pub(super) fn sworn_target(self, vehicle: &Piece, arm: Arm<'_>) -> Option<&'a Piece> {
        let foe = self.game.piece(vehicle.marks.get(&VENDETTA)?).filter(|foe| foe.is_alive())?;
        let foe = self.enclosure(foe).unwrap_or(foe);
        self.can_attack(&Order::new(verbs::ATTACK).by(vehicle.id).with(arm.key).at(foe.id)).then_some(foe)
    }

    pub(super) fn can_attack(self, order: &Order) -> bool {
        self.rules.objections(self.game, order).is_empty()
    }
}

/// T-7.9: a flyer that has run to the table's edge with nobody at the controls flies on out of the battle.
pub(super) fn lose_strays(play: &mut WriteContext<'_, '_>, side: SideId) {
    let game = play.game.clone();
    let view = play.rules.view(&game);
    let is_leaving = |flyer: &&Piece| {
        let is_at_the_edge =
            |at: Point| view.space().share_on_table(at, at.stepped(heading(flyer), SHORTFALL * 2.0)).is_some();
        view.is_airborne(flyer) && view.crew(flyer.id).next().is_none() && flyer.at().is_some_and(is_at_the_edge)
    };
    for flyer in view.living().filter(|piece| piece.side == Some(side)).filter(is_leaving) {
        play.say(format!("{} flies off the table with nobody at the controls.", flyer.id));
        game.aboard(flyer.id).chain([flyer]).for_each(|piece| play.emit(Event::Removed { piece: piece.id }));
    }
}
