//! The verbs of both editions.

use strum::IntoStaticStr;

/// What an order does. Each has one entry in a table of orders, and its key is its name in kebab case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Verb {
    // To the sides.
    Start,
    Initiative,
    EndTurn,
    Combat,
    Concede,
    Blast,
    // Attacks.
    Attack,
    Strike,
    Stick,
    Bomb,
    Throw,
    Lob,
    DropOn,
    Charge,
    // The rest of the Tome.
    Stand,
    Right,
    Undress,
    Act,
    Work,
    TakeOver,
    Ram,
    Embark,
    Disembark,
    TakeSeat,
    Challenge,
    Swap,
    Shove,
    Fall,
    Feat,
    TakeOff,
    Land,
    PickUp,
    Drag,
    PutDown,
    Pile,
    Sew,
    Rebuild,
    Move,
    Face,
    // Military Professionals.
    Signal,
    Brief,
    Succeed,
    GoItAlone,
    Detonate,
    Repair,
    Treat,
    GiveUp,
    TakeConsole,
    Salvage,
    Tow,
    Unhitch,
    Tag,
    Spray,
    Weld,
    Mortar,
}

impl Verb {
    pub(super) fn is_attack(self) -> bool {
        matches!(
            self,
            Self::Attack
                | Self::Strike
                | Self::Stick
                | Self::Bomb
                | Self::Throw
                | Self::Lob
                | Self::DropOn
                | Self::Charge
        )
    }
}
