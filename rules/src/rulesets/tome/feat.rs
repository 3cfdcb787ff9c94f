//! Stupendous Feats (P-3.1 to P-3.3), which an inspired driver of the Tome has too (T-14.7).

use tabletop::Inches;

use super::context::{OrderContext, OrderKind, ReadContext, WriteContext};
use super::kerpow::{Row, suffers};
use super::marks::{EFFORT, EXTRA_SHOTS, FEATS_TRIED, MOVED, SECOND_MOVE};
use super::verb::Verb;
use super::{option_key, timing};
use crate::kit::{Objections, Outcomes, Pausable, Roller, offer_if, titled};
use crate::model::{Aim, Card, Choice, Dice, Field, Input, Note, Phrase, Piece, PieceId, Roll, Verdict};

const SECOND_SHOT_KEY: &str = "second-shot";
const SECOND_MOVE_KEY: &str = "second-move";
const EFFECTS: [(&str, &str); 3] =
    [("agreed", "As the players agree"), (SECOND_SHOT_KEY, "A second shot"), (SECOND_MOVE_KEY, "A second move")];

pub(super) const ORDERS: &[OrderKind] = &[OrderKind::for_piece(
    Verb::Feat,
    "Tries a second shot, a second move or any stunt. It works if a d6 at least ties an opponent's.",
)
.options(&[option_key::WHAT, option_key::EFFECT, option_key::OPPOSED])
.timing(timing::own_turn)
.offer(|view, piece, order| offer_if(view.feats_left(piece) > 0, "Stupendous Feat", order, Aim::Nothing))
.check(check)
.card(card)
.perform(perform)];

impl<'a> ReadContext<'a> {
    pub(super) fn feats_left(self, piece: &'a Piece) -> u32 {
        let feats = self.profile(piece).feats() + u32::from(suffers(piece, Row::Inspired));
        if self.rules.is_on("no-feats") { 0 } else { feats.saturating_sub(piece.marks.get(&FEATS_TRIED)) }
    }
}

fn check(act: OrderContext<'_>, found: &mut Objections) {
    let rule = if act.rules.is_on("no-feats") { "P-3.1" } else { "P-3.3" };
    found.when(act.feats_left(act.actor) == 0, rule, || "has no feat left this turn");
    let is_known = act.choice(option_key::EFFECT).is_none_or(|effect| EFFECTS.iter().any(|(key, _)| effect == *key));
    found.when(!is_known, "P-3.1", || "the effect is agreed, second-shot or second-move");
}

fn is_opposed(act: OrderContext<'_>) -> bool {
    act.order.toggle(option_key::OPPOSED) != Some(false)
}

fn card(act: OrderContext<'_>) -> Card {
    let what = act.words(option_key::WHAT);
    let described = what.map(|what| format!(": {}", Phrase::escape(what))).unwrap_or_default();
    let mut card = titled(format!("{} tries a Stupendous Feat{described}", act.actor.id));
    let effects = Input::Choice(EFFECTS.map(|(key, label)| Choice::new(key, label)).into());
    card.fields = vec![
        Field::new(option_key::WHAT, "The feat", Input::Words, what.unwrap_or_default()),
        Field::new(
            option_key::EFFECT,
            "Effect",
            effects,
            act.choice(option_key::EFFECT).unwrap_or(EFFECTS[0].0.into()),
        ),
        Field::toggle(option_key::OPPOSED, "An opponent objects", is_opposed(act)),
    ];
    if is_opposed(act) {
        let chance = Outcomes::of(|roller| wins_contest(roller, None)).chance(|&wins| wins);
        card.notes.push(Note::from("A d6 each, and a tie goes to the feat").with_chance(chance, "to succeed"));
    }
    card
}

fn wins_contest(roller: &mut dyn Roller, hero: Option<PieceId>) -> Pausable<bool> {
    let own = roller.roll(Dice::new(1, 6), &|| Roll::new("the feat", hero))?.total;
    Ok(roller.roll(Dice::new(1, 6), &|| Roll::new("the objection", None).needing(own + 1))?.total <= own)
}

fn perform(act: OrderContext<'_>, play: &mut WriteContext<'_, '_>) -> Pausable {
    let actor = act.actor.id;
    play.amend(actor, &FEATS_TRIED, |tried| *tried += 1);
    if is_opposed(act) && !wins_contest(play.roller(), Some(actor))? {
        play.outcome(Some(actor), Verdict::Other, "Fails");
        play.say(format!("{actor} fails, with the natural consequence."));
        return Ok(());
    }
    play.outcome(Some(actor), Verdict::Other, "Stupendous!");
    play.say(format!("{actor} pulls it off."));
    match act.choice(option_key::EFFECT).as_deref() {
        Some(SECOND_SHOT_KEY) => play.amend(actor, &EXTRA_SHOTS, |shots| *shots += 1),
        Some(SECOND_MOVE_KEY) => {
            let mover = if act.is_driving(act.actor) { act.actor.aboard.unwrap_or(actor) } else { actor };
            [&MOVED, &EFFORT].into_iter().for_each(|mark| play.mark(mover, mark, Inches::ZERO));
            play.mark(mover, &SECOND_MOVE, true);
        }
        _ => {}
    }
    Ok(())
}
