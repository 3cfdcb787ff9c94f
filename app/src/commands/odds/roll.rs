//! `odds --roll`: the chance of each total of some dice.

use rules::{Chance, Dice};
use serde::Serialize;

use crate::commands::Output;
use crate::failure::Failure;

#[derive(Serialize)]
struct Answer {
    dice: Dice,
    mean: f64,
    totals: Vec<Total>,
    /// How many bonus dice each die is followed through.
    #[serde(skip_serializing_if = "Option::is_none")]
    bonus_dice: Option<u32>,
}

#[derive(Serialize)]
struct Total {
    total: i32,
    p: Chance,
    p_or_more: Chance,
}

pub(super) fn run(dice: Dice, output: Output) -> Result<(), Failure> {
    let too_many = || {
        let most = Dice::MOST_SIDES_FOR_ODDS;
        Failure::input(format!("{dice} is too many dice for exact odds; their sides may add up to {most}"))
    };
    let (mut totals, mut p_or_more) = (Vec::new(), Chance::never());
    for (total, p) in dice.odds().ok_or_else(too_many)?.into_iter().rev() {
        p_or_more = p_or_more + p.clone();
        totals.push(Total { total, p, p_or_more: p_or_more.clone() });
    }
    totals.reverse();
    let bonus_dice = dice.has_bonus().then_some(Dice::BONUS_DICE_IN_ODDS);
    let mut lines = vec![format!("{dice} averages {:.2}", dice.mean()), "Total  Exactly  Or more".to_owned()];
    lines.extend(totals.iter().map(|Total { total, p, p_or_more }| {
        format!("{total:5}  {:6.1}%  {:6.1}%  {p_or_more}", p.to_f64() * 100.0, p_or_more.to_f64() * 100.0)
    }));
    lines.extend(bonus_dice.map(|most| format!("Each die is followed through {most} bonus dice, and no further.")));
    output.show(&Answer { dice, mean: dice.mean(), totals, bonus_dice }, lines.join("\n"))
}
