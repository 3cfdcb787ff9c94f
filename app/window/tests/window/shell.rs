//! What holds on every screen.

use brikscope_window::Start;
use egui::vec2;

use crate::player::Player;

#[test]
fn a_4k_window_is_drawn_larger_and_a_laptop_is_not() {
    for (size, zoom) in [(vec2(1280.0, 720.0), 1.0), (vec2(3840.0, 2160.0), 2.5)] {
        let home = tempfile::tempdir().unwrap();
        let player = Player::open(Start { home: Some(home.path().to_owned()), ..Start::default() }, size);
        assert_eq!(player.window.ctx.zoom_factor(), zoom);
    }
}
