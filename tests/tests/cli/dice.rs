//! `brikscope dice`, and the odds of a roll.

use std::path::Path;

use scenes::{DicePicture, DiceScore, photos, untagged};
use serde_json::json;

use crate::program::Program;
use crate::staging::file;

fn score(folder: &Path) -> DiceScore {
    let mut score = DiceScore::default();
    for picture in DicePicture::all(folder).unwrap().iter().filter(|picture| picture.has_pips()) {
        let arguments: Vec<&str> = picture.arguments.iter().map(String::as_str).collect();
        score.add(picture, &Program::new().text(&arguments)).unwrap();
    }
    score
}

#[test]
fn rendered_throws_are_read_without_the_dice_that_were_lying_there() {
    let score = score(&untagged("dice").unwrap());
    assert!(score.throws == 12 && score.right_throws >= 11 && score.surely_wrong_throws == 0, "{score:#?}");
}

#[test]
#[ignore = "needs BRIKSCOPE_PHOTOS"]
fn real_dice_are_read_with_no_earlier_picture() {
    let score = score(&photos("dice").unwrap());
    let DiceScore { dice, right, sure, surely_wrong, .. } = score;
    assert!(right * 100 >= dice * 85 && sure * 100 >= dice * 60 && surely_wrong * 50 <= sure, "{score:#?}");
}

#[test]
fn a_picture_has_no_new_dice_beside_itself_and_one_of_another_size_is_refused() {
    let (program, folder) = (Program::new(), untagged("dice").unwrap());
    let (small, large) = (file(&folder, "00/after.jpg"), file(&folder, "08/after.jpg"));
    assert_eq!(program.json(&["dice", &small, "--before", &small]), [json!({ "dice": [] })]);
    let new = program.text(&["dice", &small, "--before", &file(&folder, "00/before.jpg")]);
    assert!(new.starts_with("1 die\n  5  at ("), "{new}");
    assert!(program.refusal(&["dice", &small, "--before", &large]).contains("give two from the same camera"));
    assert!(program.refusal(&["dice", "nothing.jpg"]).contains("nothing.jpg"));
}

#[test]
fn odds_gives_each_total_of_a_roll_and_says_where_bonus_dice_end() {
    let program = Program::new();
    let pool = &program.json(&["odds", "--roll", "10d6>=4"])[0];
    assert_eq!(pool["totals"][5], json!({ "total": 5, "p": "63/256", "p_or_more": "319/512" }));
    assert_eq!(program.json(&["odds", "--roll", "4d6kh3"])[0]["totals"][15]["p"], "7/432");
    assert!(program.text(&["odds", "--roll", "2d6!"]).contains("through 5 bonus dice"));
    assert!(program.refusal(&["odds", "--roll", "2d6?"]).contains("4d6kh3"));
    assert!(program.refusal(&["odds", "--roll", "200d100"]).contains("too many dice"));
}
