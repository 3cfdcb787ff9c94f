//! How much typed text a battle takes in. The log holds a copy of a name and a design for each piece.

use crate::model::{Army, Design, Objective, Settings};

/// In characters; as many as the window's boxes take.
const LONGEST_NAME: usize = 500;
/// A piece's items and stats, as the log holds them.
const MOST_DESIGN_KILOBYTES: usize = 20;
/// The names and designs of all of an army's pieces.
const MOST_ARMY_MEGABYTES: usize = 16;

pub(crate) fn check_name(what: &str, name: &str) -> Result<(), String> {
    text::check_length(what, name, LONGEST_NAME)
}

pub(crate) fn check_objectives(settings: &Settings) -> Result<(), String> {
    let most = Objective::MOST_POINTS;
    if settings.objectives.len() > Objective::MOST {
        return Err(format!("a battle has {} objectives at most; remove one", Objective::MOST));
    }
    if settings.turns.is_some_and(|turns| !(1..=most).contains(&turns)) {
        return Err(format!("a turn limit is from 1 to {most}"));
    }
    if settings.objectives.iter().any(|objective| objective.points > most) {
        return Err(format!("an objective is worth {most} points at most"));
    }
    settings.objectives.iter().try_for_each(|objective| check_name("objective's name", &objective.name))
}

pub(crate) fn check_design(design: &Design) -> Result<(), String> {
    if bytes(design) > MOST_DESIGN_KILOBYTES * 1000 {
        return Err(format!(
            "its items and stats take over {MOST_DESIGN_KILOBYTES} kB; give it fewer, or shorter ones"
        ));
    }
    Ok(())
}

pub(crate) fn check_army(army: &Army) -> Result<(), String> {
    check_name("army's name", &army.name)?;
    let mut total = 0_usize;
    for unit in &army.units {
        check_name("name", &unit.name)?;
        check_name("squad", unit.squad.as_deref().unwrap_or_default())?;
        total =
            total.saturating_add(bytes(&(&unit.name, &unit.squad, &unit.design)).saturating_mul(unit.count as usize));
    }
    if total > MOST_ARMY_MEGABYTES * 1_000_000 {
        let name = &army.name;
        return Err(format!(
            "the pieces of \"{name}\" take over {MOST_ARMY_MEGABYTES} MB; field fewer, or shorten their text"
        ));
    }
    Ok(())
}

fn bytes(value: &impl serde::Serialize) -> usize {
    serde_json::to_vec(value).map_or(usize::MAX, |json| json.len())
}
