//! Any log is refused, or else gives a battle that can be shown.
#![no_main]

use battle::Battle;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(battle) = Battle::from_log(bytes) else { return };
    std::hint::black_box((battle.history().count(), battle.undoable(), battle.can_redo(), battle.camera()));
    for piece in battle.game().pieces() {
        std::hint::black_box(battle.referee().piece_info(battle.game(), piece.id));
    }
});
