//! How names, lists and chances are put into words, wherever they are shown.

use std::fmt::Display;

/// The names as a list in a sentence; none make an empty text.
///
/// ```
/// assert_eq!(brikscope_text::listed(["Ann", "Bob", "Cy"]), "Ann, Bob and Cy");
/// assert_eq!(brikscope_text::listed(["Ann"]), "Ann");
/// ```
pub fn listed(names: impl IntoIterator<Item = impl Display>) -> String {
    let names: Vec<String> = names.into_iter().map(|name| name.to_string()).collect();
    match names.as_slice() {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => names.concat(),
    }
}

/// The form of a verb that goes with the name of a squad or an army, which may be a plural.
///
/// ```
/// let verbs = ["Alpha", "Scouts", "Black Knights 2", "Spacemen", "Fortress"]
///     .map(|name| brikscope_text::agreeing(name, "moves", "move"));
/// assert_eq!(verbs, ["moves", "move", "move", "move", "moves"]);
/// ```
pub fn agreeing<'a>(name: &str, singular: &'a str, plural: &'a str) -> &'a str {
    let name = name.to_lowercase();
    let head = name.split(" of ").next().unwrap_or_default().trim_end_matches(|letter: char| !letter.is_alphabetic());
    let ends = |endings: &[&str]| endings.iter().any(|ending| head.ends_with(ending));
    if ends(&["s", "men", "people", "folk"]) && !ends(&["ss", "us", "is", "chaos"]) { plural } else { singular }
}

/// `Red's`, or `Raiders'`.
pub fn possessive(name: &str) -> String {
    if name.ends_with('s') { format!("{name}'") } else { format!("{name}'s") }
}

/// A chance from 0 to 1 in whole percent, never rounded to impossible or to certain.
///
/// ```
/// assert_eq!([0.0, 0.005, 0.42, 0.995].map(brikscope_text::percent), ["0%", "under 1%", "42%", "over 99%"]);
/// ```
pub fn percent(chance: f64) -> String {
    // Equal chances that were summed in different orders must round alike.
    let is_extreme = !(1e-6..=1.0 - 1e-6).contains(&chance);
    let share = if is_extreme { chance * 100.0 } else { (chance * 1e11).round() / 1e9 };
    match share {
        share if share > 0.0 && share <= 0.5 => "under 1%".to_owned(),
        share if (99.5..100.0).contains(&share) => "over 99%".to_owned(),
        share => format!("{share:.0}%"),
    }
}
