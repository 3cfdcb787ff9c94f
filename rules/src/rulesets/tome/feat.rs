//! Stupendous Feats (P-3.1 to P-3.3), which an inspired driver of the Tome has too (T-14.7).

use tabletop::Inches;

use super::context::{Act, Play, View};
use super::deed::{Deed, Objections, Timing, offer_if, quoted, titled};
use super::kerpow::{Row, suffers};
use super::marks::{EFFORT, EXTRA_SHOTS, FEATS_TRIED, MOVED, SECOND_MOVE};
use crate::kit::{Flow, Outcomes, Roller};
use crate::model::{Aim, Card, Choice, Dice, Field, Input, Note, Piece, PieceId, Roll, Verdict, parts};

const SECOND_SHOT_KEY: &str = "second-shot";
const SECOND_MOVE_KEY: &str = "second-move";
const EFFECTS: [(&str, &str); 3] =
    [("agreed", "As the players agree"), (SECOND_SHOT_KEY, "A second shot"), (SECOND_MOVE_KEY, "A second move")];

pub(super) const DEEDS: &[Deed] = &[Deed {
    key: "feat",
    aliases: &[],
    parts: parts::ALONE,
    options: &["what", "effect", "opposed"],
    help: "Tries a Stupendous Feat: a d6 against an objector's, ties succeeding.",
    timing: Timing::Turn,
    offer: |view, piece, order| offer_if(view.feats_left(piece) > 0, "Stupendous Feat", order, Aim::Nothing),
    object: check,
    card,
    perform,
}];

impl<'a> View<'a> {
    pub(super) fn feats_left(self, piece: &'a Piece) -> u32 {
        let feats = self.profile(piece).feats() + u32::from(suffers(piece, Row::Inspired));
        if self.tome.is_on("no-feats") { 0 } else { feats.saturating_sub(piece.marks.get(&FEATS_TRIED)) }
    }
}

fn check(act: Act<'_>, found: &mut Objections) {
    let rule = if act.tome.is_on("no-feats") { "P-3.1" } else { "P-3.3" };
    found.when(act.feats_left(act.actor) == 0, rule, || "has no feat left this turn");
    let is_known = act.choice("effect").is_none_or(|effect| EFFECTS.iter().any(|(key, _)| effect == *key));
    found.when(!is_known, "P-3.1", || "the effect is agreed, second-shot or second-move");
}

fn is_opposed(act: Act<'_>) -> bool {
    act.order.toggle("opposed") != Some(false)
}

fn card(act: Act<'_>) -> Card {
    let what = act.words("what");
    let described = what.map(|what| format!(": {}", quoted(what))).unwrap_or_default();
    let mut card = titled(format!("{} tries a Stupendous Feat{described}", act.actor.id));
    let effects = Input::Choice(EFFECTS.map(|(key, label)| Choice::new(key, label)).into());
    card.fields = vec![
        Field::new("what", "The feat", Input::Words, what.unwrap_or_default()),
        Field::new("effect", "Effect", effects, act.choice("effect").unwrap_or(EFFECTS[0].0.into())),
        Field::toggle("opposed", "An opponent objects", is_opposed(act)),
    ];
    if is_opposed(act) {
        let chance = Outcomes::of(|roller| wins_contest(roller, None)).chance(|&wins| wins);
        card.notes.push(Note::from("A d6 each, and a tie goes to the feat").with_chance(chance, "to succeed"));
    }
    card
}

fn wins_contest(roller: &mut dyn Roller, hero: Option<PieceId>) -> Flow<bool> {
    let own = roller.roll(Dice::new(1, 6), &|| Roll::new("the feat", hero))?.total;
    Ok(roller.roll(Dice::new(1, 6), &|| Roll::new("the objection", None).needing(own + 1))?.total <= own)
}

fn perform(act: Act<'_>, play: &mut Play<'_, '_>) -> Flow {
    let actor = act.actor.id;
    play.amend(actor, &FEATS_TRIED, |tried| *tried += 1);
    if is_opposed(act) && !wins_contest(play.roller(), Some(actor))? {
        play.outcome(Some(actor), Verdict::Other, "Fails");
        play.say(format!("{actor} fails, with the natural consequence."));
        return Ok(());
    }
    play.outcome(Some(actor), Verdict::Other, "Stupendous!");
    play.say(format!("{actor} pulls it off."));
    match act.choice("effect").as_deref() {
        Some(SECOND_SHOT_KEY) => play.amend(actor, &EXTRA_SHOTS, |shots| *shots += 1),
        Some(SECOND_MOVE_KEY) => {
            let mover = act.actor.aboard.filter(|_| act.is_driving(act.actor)).unwrap_or(actor);
            [&MOVED, &EFFORT].into_iter().for_each(|mark| play.mark(mover, mark, Inches::ZERO));
            play.mark(mover, &SECOND_MOVE, true);
        }
        _ => {}
    }
    Ok(())
}
