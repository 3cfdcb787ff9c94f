//! What every screen shares.

use egui::Context;

use crate::Start;
use crate::app::Screen;
use crate::notices::Notices;

/// The state that outlives a screen.
pub(crate) struct Shell {
    /// What the window was opened with.
    pub(crate) start: Start,
    pub(crate) notices: Notices,
    context: Context,
    next: Option<Screen>,
}

impl Shell {
    pub(crate) fn new(context: &Context, start: Start) -> Self {
        Self { start, notices: Notices::default(), context: context.clone(), next: None }
    }

    /// Shows `screen` from the next frame on.
    pub(crate) fn go(&mut self, screen: Screen) {
        self.next = Some(screen);
    }

    pub(crate) fn take_next(&mut self) -> Option<Screen> {
        self.next.take()
    }

    /// A function that any thread can call to have the window drawn again.
    pub(crate) fn waker(&self) -> impl Fn() + Send + Sync + 'static {
        let context = self.context.clone();
        move || context.request_repaint()
    }
}
