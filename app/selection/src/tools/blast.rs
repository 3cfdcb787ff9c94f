//! Blast rings anywhere: under the pointer, or round the printed token.

use rules::{Aim, AvailableOrder, Order, Values, options, verbs};
use tabletop::Point;

use crate::card_parts::{self, Block, ButtonKind, button, note};
use crate::{Aiming, Intent, Mode, PlayState, Proposal, Selection, Setting};

/// The damage that the tool starts with: enough for three rings.
const USUAL_DAMAGE: &str = "3d10";

pub(crate) struct BlastTool {
    pub(crate) options: Values,
}

impl Default for BlastTool {
    fn default() -> Self {
        Self { options: [(options::DAMAGE.into(), USUAL_DAMAGE.to_owned())].into() }
    }
}

impl BlastTool {
    pub(crate) fn order(&self) -> Order {
        Order { options: self.options.clone(), ..Order::new(verbs::EXPLODE) }
    }

    pub(super) fn proposal(&self, spot: Point, at_token: bool) -> Mode {
        let offer = AvailableOrder::new("Blast", self.order(), Aim::Spot);
        let selection = Selection { pieces: Vec::new(), aiming: Some(Aiming::Order(offer.into())) };
        Mode::Proposing(Proposal { at_token, ..Proposal::new(selection, vec![self.order().at(spot)]) })
    }

    pub(super) fn card(&self, play: &PlayState) -> Vec<Block> {
        let anywhere = self.order().at(play.game().settings().table.centre());
        let mut fields = play.battle.referee().card(play.game(), &anywhere).fields;
        // What was typed stays in its box even if the rules cannot read it, so that it can be mended.
        for field in &mut fields {
            if let Some(typed) = self.options.get(&field.key) {
                field.value.clone_from(typed);
            }
        }
        let mut card = card_parts::fields(fields, Setting::Blast);
        card.push(note("The rings follow the pointer, or the printed blast token. Click to set it off there."));
        if let Some(token) = play.summary.token {
            card.push(button(ButtonKind::Finish, "At the blast token", Intent::Enter(self.proposal(token, true))));
        }
        card
    }
}
