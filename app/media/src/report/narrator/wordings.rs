//! The narrator's sentences. None may claim more than the events say, or give a piece a sex.
//!
//! `{who}` is the subject, and `{singular|plural}` agrees with it. No sentence starts with a number.

/// Ways to say one thing.
pub(super) type Wordings = &'static [&'static str];

pub(super) const ADVANCE: Wordings = &[
    "{who} advance{s|} on {whom}.",
    "{who} push{es|} towards {whom}.",
    "{who} make{s|} for {whom}, with nothing friendly in mind.",
    "{who} close{s|} in on {whom}.",
    "{who} {has|have} business with {whom}, and set{s|} off to see to it.",
    "{who} press{es|} on towards {whom}.",
];
pub(super) const DRIVE: Wordings = &[
    "{who} rumble{s|} towards {whom}.",
    "{who} bear{s|} down on {whom}.",
    "{who} head{s|} for {whom}, studs rattling.",
];
pub(super) const FLY: Wordings = &["{who} sweep{s|} towards {whom}.", "{who} set{s|} a course for {whom}."];
pub(super) const CONTACT: Wordings = &[
    "{who} come{s|} face to face with {whom}.",
    "{who} get{s|} within arm's reach of {whom}.",
    "{who} arrive{s|} right on top of {whom}.",
];
pub(super) const RETREAT: Wordings = &[
    "{who} fall{s|} back from {whom}.",
    "{who} back{s|} away from {whom}.",
    "{who} remember{s|} an urgent appointment well away from {whom}.",
    "{who} give{s|} ground to {whom}.",
];
pub(super) const SIDESTEP: Wordings = &[
    "{who} manoeuvre{s|} for advantage.",
    "{who} look{s|} for a better angle.",
    "{who} circle{s|} warily.",
    "{who} take{s|} up a new position.",
];
pub(super) const OCCUPY: Wordings =
    &["{who} take{s|} up position at {what}.", "{who} reach{es|} {what}.", "{who} lay{s|} claim to {what}."];
pub(super) const OTHER_MOVES: Wordings = &["{who} {is|are} on the move too.", "Elsewhere, {who} keep{s|} moving."];

pub(super) const SHOT: Wordings = &[
    "{who} takes aim at {whom} with the {what}.",
    "{who} picks out {whom} and lets fly with the {what}.",
    "{who} tries the {what} on {whom}.",
    "From {far} away, {who} gives {whom} a taste of the {what}.",
    "{who} has {whom} at {far}, and the {what} to hand.",
    "{who} introduces {whom} to the {what}.",
];
pub(super) const STRIKE: Wordings = &[
    "{who} goes for {whom} with the {what}.",
    "At close quarters, {who} turns the {what} on {whom}.",
    "{who} and {whom} are past talking, and out comes the {what}.",
];
pub(super) const VOLLEY: Wordings = &[
    "{who} open{s|} up on {whom}.",
    "{who} let{s|} {whom} have it.",
    "{who} pour{s|} a volley into {whom}.",
    "{who} fill{s|} the air round {whom} with plastic.",
];
pub(super) const BRAWL: Wordings = &["{who} pile{s|} into {whom}.", "{who} set{s|} about {whom}."];
pub(super) const ALL_MISS: Wordings = &[
    "{who} each have a go at {whom}, and each miss.",
    "{who} take turns to miss {whom}.",
    "Attacks on {whom} come from {who}, and none lands.",
];

pub(super) const MISS: Wordings = &[
    "It goes wide.",
    "It is a miss, though an enthusiastic one.",
    "The scenery gets the worst of it.",
    "It misses.",
    "Nothing is hit that anyone was aiming at.",
];
pub(super) const HIT: Wordings = &["It lands.", "The aim is true.", "It is a hit.", "It connects."];
pub(super) const NO_HITS: Wordings = &[
    "Not one of the {shots} shots lands.",
    "It makes a great deal of noise, and hits nothing.",
    "Every shot goes astray.",
];
pub(super) const SOME_HITS: Wordings = &[
    "Of {shots} shots, {who} find{s|} the mark.",
    "Only {who} of the {shots} shots land{s|}.",
    "Out of {shots} shots, {who} strike{s|} home.",
];
pub(super) const ALL_HITS: Wordings = &["Every shot lands.", "Not a shot goes astray."];
pub(super) const BLAST: Wordings = &["The table shakes.", "Everything nearby has a very loud moment.", "Up it goes."];

pub(super) const UNHARMED: Wordings = &[
    "{who} shrug{s|} it off.",
    "{who} come{s|} through without a scratch.",
    "{who} {is|are} unharmed, and unimpressed.",
    "{who} {is|are} still in one piece.",
];
pub(super) const WOUNDED: Wordings = &["{who} is hurt, but not finished.", "{who} feels that one."];
pub(super) const HOLED: Wordings = &["A chunk flies off {who}.", "{who} has a new way in."];
pub(super) const KILLED: Wordings = &[
    "{who} die{s|} in a spray of plastic.",
    "That is the end of {who}.",
    "{who} {is|are} now spare parts.",
    "{who} go{es|} down, and stay{s|} down.",
    "{who} die{s|} gloriously, or at any rate quickly.",
    "{who} {is|are} bound for the brick bin.",
    "{who} fall{s|} dead, still smiling.",
];
pub(super) const WRECKED: Wordings =
    &["{who} come{s|} apart at the studs.", "{who} {is|are} scrap.", "What is left of {who} would fit in a cup."];
pub(super) const FRIENDLY_FIRE: Wordings =
    &["The enemy had no hand in it.", "It is friendly fire, in name at least.", "Apologies will be sent."];
pub(super) const LONG_ODDS: Wordings =
    &["The chance of that was {what}.", "The odds gave it {what}, but nobody had told {who}."];
pub(super) const VICTORY: Wordings =
    &["The battle is over, and the table belongs to {who}.", "And that settles it: victory for {who}."];

/// A count, in words up to twelve.
pub(super) fn number(count: usize) -> String {
    const WORDS: &str = "no one two three four five six seven eight nine ten eleven twelve";
    WORDS.split(' ').nth(count).map_or_else(|| count.to_string(), str::to_owned)
}
