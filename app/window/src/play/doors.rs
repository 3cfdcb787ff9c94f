//! The ways from the play screen to the others.

use tabletop::TagId;

use crate::app::Screen;
use crate::shell::Shell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Door {
    Armies,
    /// To give a tag that has been seen to a piece.
    Tag(TagId),
    Tags,
    Camera,
    /// The rules, the house-rule file and the sides.
    Terms,
    Replay,
    PackUp,
    /// To lay a packed battle out again.
    Resume,
    Home,
}

impl Door {
    /// The doors in the menu, with their names.
    pub(super) const MENU: [(Self, &str); 5] = [
        (Self::Armies, "Armies and tags"),
        (Self::Camera, "Camera and table"),
        (Self::Replay, "Replay and export"),
        (Self::PackUp, "Pack up"),
        (Self::Home, "Home"),
    ];

    pub(super) fn open(self, shell: &mut Shell) {
        shell.go_to(move |shell| match self {
            Self::Armies => Screen::armies(shell),
            Self::Tag(tag) => Screen::tags(shell, Some(tag)),
            Self::Tags => Screen::tags(shell, None),
            Self::Camera => Screen::camera(shell),
            Self::Terms => Screen::terms(shell),
            Self::Replay => Screen::replay(shell),
            Self::PackUp => Screen::pack_up(shell),
            Self::Resume => Screen::where_left(shell),
            Self::Home => Screen::home(shell),
        });
    }
}
