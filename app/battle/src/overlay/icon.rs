//! Icons. They are characters of a font, so whatever paints text can paint them.

use std::fmt;

use rules::Insignia;
use serde::Serialize;

/// One of the Material Design Icons, by its code point. After adding one, run `scripts/icons`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[expect(missing_docs, reason = "the names are the pictures")]
#[repr(u32)]
pub enum Icon {
    Crown = 0xf01a5,
    Ninja = 0xf0774,
    MedicalBag = 0xf06ef,
    Binoculars = 0xf00a5,
    Wrench = 0xf05b7,
    Cog = 0xf0493,
    Robot = 0xf06a9,
    Wheel = 0xf04d4,
    Hammer = 0xf08ea,
    Aeroplane = 0xf001d,
    EmptyHand = 0xf1831,
    Parcel = 0xf03d7,
    Bomb = 0xf0691,
    Radio = 0xf043a,
    Ruler = 0xf046d,
    Hills = 0xf02f5,
    Flag = 0xf0240,
    Wand = 0xf0068,
    Star = 0xf04ce,
    Undo = 0xf054c,
    Redo = 0xf044e,
    Book = 0xf14f7,
    Scroll = 0xf0bc2,
    Menu = 0xf035c,
    More = 0xf01d8,
    Phone = 0xf0815,
    Camera = 0xf0100,
    OtherCamera = 0xf0108,
    Eye = 0xf0208,
    Speech = 0xf028c,
    Record = 0xf0ec2,
    Swords = 0xf0787,
    Brick = 0xf1288,
    Alert = 0xf0026,
    Play = 0xf040c,
}

impl fmt::Display for Icon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        char::from_u32(*self as u32).unwrap_or_default().fmt(f)
    }
}

impl From<Insignia> for Icon {
    fn from(insignia: Insignia) -> Self {
        match insignia {
            Insignia::Hero => Self::Crown,
            Insignia::Ninja => Self::Ninja,
            Insignia::Medic => Self::MedicalBag,
            Insignia::Scout => Self::Binoculars,
            Insignia::Mechanic => Self::Wrench,
            Insignia::Technician => Self::Cog,
            Insignia::Robot => Self::Robot,
            Insignia::Pilot => Self::Wheel,
            Insignia::Worker => Self::Hammer,
            Insignia::Flyer => Self::Aeroplane,
            Insignia::WeaponLost => Self::EmptyHand,
            Insignia::Load => Self::Parcel,
            Insignia::Explosive => Self::Bomb,
            Insignia::Radio => Self::Radio,
        }
    }
}
