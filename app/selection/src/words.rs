//! Turns, lists and numbers in the words that players read.

use battle::{Author, Battle, TransactionId, Whereabouts};
use rules::{Chance, Effect, Game, Need, Objection, Odds, PieceId, Points, Roll, Rule, SideId};
use tabletop::{Inches, Measured};

/// The most names that are spelled out in a list.
const MOST_NAMES: usize = 6;
/// A sum of more terms is given as its total.
const MOST_TERMS: usize = 7;
/// A smaller error bound would be shown as nought.
const LEAST_SHOWN_ERROR: Inches = Inches(0.05);

/// `Turn 3 · Red · Combat`.
pub fn turn(game: &Game) -> String {
    let turn = game.turn();
    match game.winners() {
        Some([]) => "The battle is drawn".to_owned(),
        Some(winners) => format!("Victory for {}", game.names_of(winners)),
        None if !turn.has_begun() => "Deployment".to_owned(),
        None => {
            let last = game.settings().turns.map(|last| format!(" of {last}")).unwrap_or_default();
            let round = format!("Turn {}{last}", turn.round);
            let parts =
                [round.as_str(), if turn.side.is_some() { side(game, turn.side) } else { "" }, turn.phase.name()];
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
        }
    }
}

/// `Red to roll`, `Blue to choose`.
pub(crate) fn waiting_for(battle: &Battle) -> String {
    let game = battle.game();
    let is_roll = battle.pending().is_some_and(|pending| matches!(pending.progress.need, Some(Need::Rolls(_))));
    let asked = game.sides().filter(|&(side, _)| battle.waits_for(side)).map(|(_, side)| side.name.as_str());
    let who = match asked.collect::<Vec<_>>().as_slice() {
        [] => "The host".to_owned(),
        [one] => (*one).to_owned(),
        [one, other] => format!("{one} or {other}"),
        _ => "Anyone".to_owned(),
    };
    format!("{who} to {}", if is_roll { "roll" } else { "choose" })
}

/// `Red's phone and the host`.
pub fn authors(game: &Game, authors: &[Author]) -> String {
    let name = |author: &Author| match author.seat() {
        Some(seat) => format!("{} phone", text::possessive(side(game, Some(seat)))),
        None => "the host".to_owned(),
    };
    text::listed(authors.iter().map(name).collect::<Vec<_>>())
}

/// A transaction's `story` for the host's log, which names any phone that had a hand in it.
pub fn attributed(battle: &Battle, id: TransactionId, story: &str) -> String {
    match battle.authors(id) {
        [] => story.to_owned(),
        all => format!("[{}] {story}", authors(battle.game(), all)),
    }
}

/// A side's name, or `Neutral`.
pub fn side(game: &Game, side: Option<SideId>) -> &str {
    side.and_then(|side| game.side(side)).map_or("Neutral", |side| &side.name)
}

/// `Ann, Bob and Cy`, or `Ann, Bob and 9 more`.
pub(crate) fn names(game: &Game, pieces: &[PieceId]) -> String {
    let mut names: Vec<String> = pieces.iter().take(MOST_NAMES).map(|&piece| game.name(piece).to_owned()).collect();
    if pieces.len() > MOST_NAMES {
        names.push(format!("{} more", pieces.len() - MOST_NAMES));
    }
    text::listed(names)
}

/// A squad's name if these are all of one squad, and otherwise a name or a count.
pub(crate) fn group(game: &Game, pieces: &[PieceId]) -> String {
    let squad = |piece: &PieceId| game.piece(*piece).and_then(|piece| Some((piece.side, piece.squad.as_deref()?)));
    match (pieces, pieces.first().and_then(squad)) {
        ([only], _) => game.name(*only).to_owned(),
        (_, Some(first)) if pieces.iter().all(|piece| squad(piece) == Some(first)) => first.1.to_owned(),
        _ => format!("{} pieces", pieces.len()),
    }
}

/// All that matters about an attack's odds: `50% to hit, 14% to kill`.
pub fn odds(odds: &Odds) -> String {
    let mut parts = vec![format!("{} to hit", odds.hit.percent())];
    match (&odds.effect, odds.expected_damage().zip(odds.shots_to_kill())) {
        _ if odds.is_hopeless() => parts.push("and it can do no harm".to_owned()),
        (Some(Effect::Points(wear)), Some((damage, shots))) if odds.kill == Chance::never() => {
            parts.push(format!(
                "{damage:.1} of its {} {} on average, about {} to kill",
                wear.left,
                wear.unit,
                whole_shots(shots)
            ));
        }
        (Some(Effect::Harm(chance, words)), _) => parts.push(format!("{} {words}", chance.percent())),
        _ => {}
    }
    parts.extend((odds.kill != Chance::never()).then(|| format!("{} to kill", odds.kill.percent())));
    parts.extend((odds.risk != Chance::never()).then(|| format!("{} to be killed", odds.risk.percent())));
    parts.join(", ")
}

/// The one figure that says most about it. A bare percentage is the chance to kill.
pub fn headline(odds: &Odds) -> String {
    match (&odds.effect, odds.shots_to_kill()) {
        _ if odds.is_hopeless() => "no harm".to_owned(),
        (Some(Effect::Harm(chance, words)), _) => format!("{} {words}", chance.percent()),
        (_, Some(shots)) if odds.kill == Chance::never() => format!("about {}", whole_shots(shots)),
        _ => odds.kill.percent(),
    }
}

/// A roll as a sum, and what that comes to: `2 + 3 does not beat armor 5`.
pub(crate) fn sum(roll: &Roll, faces: &[u16], total: i32) -> String {
    let dice = roll.dice.each_of(faces).into_iter().zip(faces).map(|(sides, &face)| sides.signum() * i32::from(face));
    let terms: Vec<i32> = dice.chain(Some(roll.dice.constant()).filter(|&constant| constant != 0)).collect();
    let signed = |term: &i32| format!(" {} {}", if *term < 0 { '−' } else { '+' }, term.abs());
    let written = terms.iter().map(signed).collect::<String>().trim_start_matches([' ', '+']).to_owned();
    let reasons: Vec<&str> = roll.modifiers.iter().map(|modifier| modifier.reason.as_str()).collect();
    let reasons = if reasons.is_empty() { String::new() } else { format!(" ({})", reasons.join(", ")) };
    let (need, succeeds) = (roll.need.or(roll.harms_from), roll.succeeds(total) == Some(true));
    let sum = match terms.len() {
        // A pool counts its successes.
        count if count > MOST_TERMS || terms.iter().sum::<i32>() != total => format!("{total}{reasons}"),
        count if count > 2 || (count == 2 && need.is_none()) => format!("{written}{reasons} = {total}"),
        _ => written + &reasons,
    };
    // The card that asked for the roll, and the table, give the number for the dice alone.
    let target = roll.target().filter(|_| roll.dice.constant() != 0);
    let asked =
        target.map(|target| format!(" (need {target}+ on the {})", if faces.len() == 1 { "die" } else { "dice" }));
    let verdict = match (need, roll.harms_from.is_some(), succeeds) {
        (None, ..) => sum,
        (Some(need), _, false) if total >= need => format!("{sum} is all ones, which does no harm"),
        (Some(need), true, true) => format!("{sum} beats armor {}", need - 1),
        (Some(need), true, false) => format!("{sum} does not beat armor {}", need - 1),
        (Some(need), false, true) => format!("{sum} reaches the {need} needed"),
        (Some(need), false, false) => format!("{sum} falls short of the {need} needed"),
    };
    verdict + &asked.unwrap_or_default()
}

fn whole_shots(shots: f64) -> String {
    counted(shots.round() as usize, "shot")
}

pub(crate) fn odds_on_spot(odds: &Odds) -> String {
    format!("{} on target", odds.hit.percent())
}

/// `12.1 in, give or take 0.3 in`; the bound is left out where it would not show.
pub(crate) fn measured(game: &Game, distance: Measured) -> String {
    let length = |length| game.settings().length(length);
    if distance.error < LEAST_SHOWN_ERROR {
        length(distance.value)
    } else {
        format!("{}, give or take {}", length(distance.value), length(distance.error))
    }
}

/// How a piece's place is known: `last seen turn 2`.
pub fn whereabouts(known: Whereabouts) -> String {
    match known {
        Whereabouts::Unplaced => "not on the table".to_owned(),
        Whereabouts::Seen => "seen".to_owned(),
        Whereabouts::Remembered(Some(0)) => "last seen at deployment".to_owned(),
        Whereabouts::Remembered(Some(round)) => format!("last seen turn {round}"),
        Whereabouts::Remembered(None) => "not seen yet".to_owned(),
        Whereabouts::Lifted(_) => "lifted".to_owned(),
        Whereabouts::Pinned => "placed by hand".to_owned(),
        Whereabouts::PutBack(_) => "to be put back".to_owned(),
        Whereabouts::Aboard => "aboard".to_owned(),
    }
}

/// `1 point`, `7.5 points`.
pub fn points(points: Points) -> String {
    format!("{points} {}", if points == Points::ONE { "point" } else { "points" })
}

/// `1 piece`, `3 pieces`.
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// `text` with a capital letter, and with the home folder left out of any path in it.
pub fn sentence(text: &str) -> String {
    let text = battle::without_home_folder(text);
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// An objection with its verse: `2.1 in too far (Tome 3.1)`.
pub fn objection(game: &Game, objection: &Objection) -> String {
    sentence(&objection.with_verse(game))
}

/// The rule with this id in plain words; nothing where no book is behind it.
pub fn why(rule: &str) -> String {
    Rule::with_id(rule).map(Rule::why).unwrap_or_default()
}

/// `text` without its capital letter, to follow other words. A name such as `Ker-Pow!` or `HP` keeps it.
pub fn uncapitalised(text: &str) -> String {
    if text.chars().skip(1).take_while(|letter| !letter.is_whitespace()).any(char::is_uppercase) {
        return text.to_owned();
    }
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
