//! The screens. Each holds its own state, imports no other, and leaves by naming a route.

pub(crate) mod armies;
pub(crate) mod figures;
pub(crate) mod home;
pub(crate) mod inspect;
pub(crate) mod maps;
pub(crate) mod next_photograph;
pub(crate) mod pack_up;
pub(crate) mod play;
pub(crate) mod post;
pub(crate) mod print_tags;
pub(crate) mod replay;
pub(crate) mod restore_table;
pub(crate) mod setup;
pub(crate) mod terms;
