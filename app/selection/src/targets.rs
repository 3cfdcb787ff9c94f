//! Whom the order in hand can be aimed at, with the odds or the reasons against.

use std::collections::BTreeMap;

use battle::overlay::Sight;
use rules::{AttackPreview, AvailableOrder, Odds, PieceId, TargetView};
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
    /// The words by its mark: `14%`, or the first objection.
    pub label: String,
    /// The words when it is pointed at: `50% to hit, 14% to kill`.
    pub description: String,
}

/// The targets of all these `offers`, nearest first.
pub(crate) fn best(play: &PlayState, offers: &[AvailableOrder]) -> Vec<TargetInfo> {
    let distance = |view: &TargetView| view.preview.as_ref().map_or(Inches(f64::MAX), |shot| shot.distance.value);
    let rank = |view: &TargetView| (view.objections.len(), distance(view));
    let mut best: BTreeMap<PieceId, TargetView> = BTreeMap::new();
    for view in offers.iter().flat_map(|offer| play.battle.targets(offer)) {
        if best.get(&view.piece).is_none_or(|held| rank(&view) < rank(held)) {
            best.insert(view.piece, view);
        }
    }
    let mut views: Vec<TargetView> = best.into_values().collect();
    views.sort_by(|a, b| distance(a).0.total_cmp(&distance(b).0));
    views.into_iter().map(|view| describe(play, view)).collect()
}

/// An attack's odds, unless the players hide them.
pub(crate) fn shown_odds<'a>(play: &PlayState, preview: Option<&'a AttackPreview>) -> Option<&'a Odds> {
    if play.options.hide_odds { None } else { preview?.odds.as_ref() }
}

fn describe(play: &PlayState, mut view: TargetView) -> TargetInfo {
    if let Some(preview) = &mut view.preview
        && play.options.hide_odds
    {
        preview.odds = None;
    }
    let (sight, label) = mark(play, &view, |odds| odds.kill.percent());
    let (_, description) = mark(play, &view, words::odds);
    TargetInfo { view, sight, label, description }
}

fn mark(play: &PlayState, view: &TargetView, say_odds: fn(&Odds) -> String) -> (Sight, String) {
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
    } else {
        (Sight::Legal, text)
    }
}
