//! Dice that parse survive being written down, and roll within their faces.
#![no_main]

use rules::{Dice, SeededDice};

libfuzzer_sys::fuzz_target!(|typed: &str| {
    let Ok(dice) = typed.parse::<Dice>() else { return };
    assert_eq!(dice.to_string().parse::<Dice>().ok().as_ref(), Some(&dice));
    assert!(dice.mean() <= f64::from(dice.highest()));
    let faces = SeededDice::new(1, 1).roll(&dice);
    assert_eq!(faces.len(), dice.count());
    assert!(faces.into_iter().zip(dice.each()).all(|(face, sides)| (1..=sides.abs()).contains(&face.into())));
});
