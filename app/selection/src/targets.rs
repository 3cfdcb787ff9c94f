//! Whom the order in hand can be aimed at, with the odds or the reasons against.

use std::collections::BTreeMap;

use battle::overlay::Sight;
use rules::{AttackPreview, AvailableOrder, Effect, Odds, PieceId, TargetView};
use serde::Serialize;
use tabletop::{Inches, Reach};

use crate::{PlayState, words};

/// One possible target, as seen by whichever selected piece has the best shot.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TargetInfo {
    /// The referee's word on it: its objections, its distance, and its odds unless they are hidden.
    pub view: TargetView,
    /// How it is marked on the table.
    pub sight: Sight,
    /// The words by its mark: `14%`, or the first objection. For a volley it is the chance if all fire at this one.
    pub label: String,
    /// The words when it is pointed at: `50% to hit, 14% to kill`.
    pub description: String,
}

/// The targets of all these `offers`, nearest first.
pub(crate) fn best(play: &PlayState, offers: &[AvailableOrder]) -> Vec<TargetInfo> {
    let distance = |view: &TargetView| view.preview.as_ref().map_or(Inches(f64::MAX), |shot| shot.distance.value);
    // The likeliest of the legal shots, or else the one that is least out of range.
    let rank = |view: &TargetView| {
        let odds = view.preview.as_ref().and_then(|shot| shot.odds.as_ref()).filter(|_| view.objections.is_empty());
        let range = view.preview.as_ref().and_then(|shot| shot.limit).unwrap_or_default();
        (view.objections.len(), -odds.map_or(0.0, promise), distance(view) - range)
    };
    let mut best: BTreeMap<PieceId, TargetView> = BTreeMap::new();
    let mut shots: BTreeMap<PieceId, Vec<Odds>> = BTreeMap::new();
    for view in offers.iter().flat_map(|offer| play.battle.targets(offer)) {
        let odds = shown_odds(play, view.preview.as_ref()).filter(|_| offers.len() > 1 && view.objections.is_empty());
        shots.entry(view.piece).or_default().extend(odds.cloned());
        if best.get(&view.piece).is_none_or(|held| rank(&view) < rank(held)) {
            best.insert(view.piece, view);
        }
    }
    let mut views: Vec<TargetView> = best.into_values().collect();
    views.sort_by(|a, b| distance(a).0.total_cmp(&distance(b).0));
    views.into_iter().map(|view| describe(play, &shots[&view.piece], view)).collect()
}

/// The chance that a target's label gives.
fn promise(odds: &Odds) -> f64 {
    if let Some(Effect::Harm(chance, _)) = &odds.effect { chance.to_f64() } else { odds.kill.to_f64() }
}

/// An attack's odds, unless the players hide them.
pub(crate) fn shown_odds<'a>(play: &PlayState, preview: Option<&'a AttackPreview>) -> Option<&'a Odds> {
    if play.options.hide_odds { None } else { preview?.odds.as_ref() }
}

/// `volley` has the odds of each shot that a selection of several could fire at it.
fn describe(play: &PlayState, volley: &[Odds], mut view: TargetView) -> TargetInfo {
    if let Some(preview) = &mut view.preview
        && play.options.hide_odds
    {
        preview.odds = None;
    }
    // Where the news is a breach or a Ker-Pow!, one shot's chance of that says more than the volley's of a kill.
    let is_for_a_kill = volley.len() > 1 && volley.iter().all(|odds| !matches!(odds.effect, Some(Effect::Harm(..))));
    let together = Some(Odds::kill_together(volley)).filter(|&kill| is_for_a_kill && kill > 0.0).map(text::percent);
    let (sight, label) = mark(play, &view, |odds| together.clone().unwrap_or_else(|| words::headline(odds)));
    let (_, description) = mark(play, &view, |odds| match &together {
        Some(kill) => format!("{kill} to kill if all {} fire at it", volley.len()),
        None => words::odds(odds),
    });
    TargetInfo { view, sight, label, description }
}

fn mark(play: &PlayState, view: &TargetView, say_odds: impl Fn(&Odds) -> String) -> (Sight, String) {
    if let Some(objection) = view.objections.first() {
        return (Sight::Barred, play.say(&objection.reason));
    }
    let Some(preview) = &view.preview else { return (Sight::Legal, String::new()) };
    let distance = play.length(preview.distance.value);
    let text = preview.odds.as_ref().map_or_else(|| distance.clone(), say_odds);
    if preview.is_probably_too_far(play.game().settings().close_calls) {
        (Sight::Close, format!("{distance}, probably too far"))
    } else if preview.reach() == Reach::TooCloseToCall {
        (Sight::Close, format!("{text}, too close to call"))
    } else if preview.odds.as_ref().is_some_and(Odds::is_hopeless) {
        (Sight::Close, text)
    } else {
        (Sight::Legal, text)
    }
}
