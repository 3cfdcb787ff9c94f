//! The rules in plain words, to search.

use std::cmp::Reverse;

use egui::{Label, RichText, Ui};
use rules::Rule;

use crate::screens::play::context::PlayContext;
use crate::{theme, widgets};

const MOST_SHOWN: usize = 30;
/// The words that make a search a question, and say nothing of what it is about.
const FILLER: &str = "a an and are can do does how i in is it me my of on the to we what when where who why work you";

pub(super) fn show(ui: &mut Ui, cx: &PlayContext<'_>) {
    let (game, id) = (cx.play.game(), ui.scope_id().with("search"));
    let mut search: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    widgets::section(ui, cx.play.battle().referee().ruleset().name);
    let response = widgets::text_box(ui, "Search the rules", "cover, grenade, armor…", &mut search, f32::INFINITY);
    widgets::start_typing_when_new(&response);
    let stats = rules::stat_glossary(game).map(|(label, help)| (label.to_owned(), help));
    let rules = Rule::in_force(game).map(|rule| (rule.source(), rule.says()));
    let wanted: Vec<String> = words_of(&search).filter(|word| !FILLER.split(' ').any(|it| it == word)).collect();
    let fitted = |(place, words)| Some((fit(&wanted, &format!("{place} {words}"))?, place, words));
    let mut found: Vec<(usize, String, &str)> = stats.chain(rules).filter_map(fitted).collect();
    found.sort_by_key(|&(fit, ..)| Reverse(fit));
    if found.is_empty() {
        widgets::note(ui, "No rule has those words. Try one short word, such as ram or heal.");
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    for (_, place, words) in found.iter().take(MOST_SHOWN) {
        ui.label(RichText::new(place).font(theme::bold(13.0)).color(theme::MUTED));
        ui.add(Label::new(RichText::new(*words).size(14.0)).wrap());
        ui.add_space(8.0);
    }
    if found.len() > MOST_SHOWN {
        widgets::note(ui, format!("And {} more. Type a word to find them.", found.len() - MOST_SHOWN));
    }
    ui.data_mut(|data| data.insert_temp(id, search));
}

/// In lower case, and without the stops at their ends.
fn words_of(text: &str) -> impl Iterator<Item = String> {
    let words = text.split([' ', '-']).map(|word| word.trim_matches(|letter: char| !letter.is_alphanumeric()));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// How often the `wanted` words stand whole in `text`; none unless each at least begins a word there. A final s does not count.
fn fit(wanted: &[String], text: &str) -> Option<usize> {
    let words: Vec<String> = words_of(text).collect();
    let count = |wanted: &String| {
        let stem = wanted.strip_suffix('s').unwrap_or(wanted);
        let endings: Vec<&str> = words.iter().filter_map(|word| word.strip_prefix(stem)).collect();
        (!endings.is_empty()).then(|| endings.iter().filter(|ending| matches!(**ending, "" | "s")).count())
    };
    wanted.iter().map(count).sum()
}
