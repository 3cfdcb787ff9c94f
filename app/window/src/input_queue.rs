//! Holds the players' input while a command awaits its reply, and hands it on one action a frame.
//!
//! So every key and click meets the state that the one before it left, however slow the disk or fast the typist.

use std::collections::{HashSet, VecDeque};

use egui::{Context, Event, Key, Pos2, RawInput};

/// A click this many seconds after another makes a double click, as on most desktops.
const DOUBLE_CLICK_S: f64 = 0.5;
/// How many points the pointer may slip between the two.
const DOUBLE_CLICK_SLIP: f32 = 6.0;

/// The events that egui has not been given yet.
#[derive(Default)]
pub(crate) struct InputQueue {
    /// Whether actions must wait. The pointer still moves, until an action is ahead of it in the queue.
    pub(crate) is_held: bool,
    /// Each with whether it is a repeat.
    events: VecDeque<(Event, bool)>,
    keys_down: HashSet<Key>,
    /// Where and when a button was last let go.
    last_click: Option<(Pos2, f64)>,
    /// Whether the last frame's events had a repeat among them.
    gave_repeat: bool,
}

/// Whether this frame's action is a key that is kept down, or the second half of a double click. egui's own count goes
/// by when it was given the clicks, which a slow reply spreads out.
pub(crate) fn is_repeat(context: &Context) -> bool {
    context.with_plugin(|queue: &mut InputQueue| queue.gave_repeat) == Some(true)
}

impl InputQueue {
    pub(crate) fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    /// Takes in the events that came at `now`. A key's repeats do not pile up, or Undo would go on after it was let go.
    fn push(&mut self, events: Vec<Event>, now: f64) {
        let mut events = events.into_iter().peekable();
        while let Some(event) = events.next() {
            let mut is_repeat = false;
            match event {
                // A key that goes down as ! comes up as 1 if Shift is let go first, so it is known by its place.
                Event::Key { key, physical_key, pressed: true, .. } => {
                    is_repeat = !self.keys_down.insert(physical_key.unwrap_or(key));
                }
                Event::Key { key, physical_key, .. } => _ = self.keys_down.remove(&physical_key.unwrap_or(key)),
                Event::WindowFocused(false) => self.keys_down.clear(),
                Event::PointerButton { pos, pressed: false, .. } => {
                    let last = self.last_click.replace((pos, now));
                    is_repeat = last.is_some_and(|(there, then)| {
                        now - then < DOUBLE_CLICK_S && there.distance(pos) < DOUBLE_CLICK_SLIP
                    });
                }
                _ => {}
            }
            let is_key_repeat = is_repeat && matches!(event, Event::Key { .. });
            if is_key_repeat && (self.is_held || self.first_action().is_some()) {
                events.next_if(|next| matches!(next, Event::Text(_)));
            } else {
                self.events.push_back((event, is_repeat));
            }
        }
    }

    /// The events for one frame.
    fn pop(&mut self) -> Vec<Event> {
        let count = match self.first_action() {
            None => self.events.len(),
            Some(first) if self.is_held => first,
            Some(first) => match (&self.events[first].0, self.events.get(first + 1).map(|(next, _)| next)) {
                // egui sees a drag only if the pointer has moved in a frame before it is let go.
                (Event::PointerButton { .. }, _) if first > 0 => first,
                (Event::PointerButton { pressed: true, .. }, Some(Event::PointerButton { pressed: false, .. }))
                | (Event::Key { .. }, Some(Event::Text(_))) => first + 2,
                _ => first + 1,
            },
        };
        self.gave_repeat = self.events.range(..count).any(|&(_, is_repeat)| is_repeat);
        self.events.drain(..count).map(|(event, _)| event).collect()
    }

    fn first_action(&self) -> Option<usize> {
        self.events.iter().position(|(event, _)| is_action(event))
    }
}

/// Whether an event can press or type something.
fn is_action(event: &Event) -> bool {
    matches!(
        event,
        Event::Key { pressed: true, .. }
            | Event::Text(_)
            | Event::Cut
            | Event::Paste(_)
            | Event::Ime(_)
            | Event::PointerButton { .. }
            | Event::AccessKitActionRequest(_)
    )
}

impl egui::Plugin for InputQueue {
    fn debug_name(&self) -> &'static str {
        "input queue"
    }

    fn input_hook(&mut self, context: &Context, input: &mut RawInput) {
        // The watcher's window sends no commands.
        if input.viewport_id != egui::ViewportId::ROOT {
            return;
        }
        self.push(std::mem::take(&mut input.events), input.time.unwrap_or_else(|| context.time()));
        input.events = self.pop();
    }
}

#[cfg(test)]
mod tests {
    use egui::{Modifiers, PointerButton, pos2};

    use super::*;

    fn key(key: Key, pressed: bool) -> Event {
        Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE }
    }

    fn button(x: f32, pressed: bool) -> Event {
        Event::PointerButton { pos: pos2(x, 0.0), button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
    }

    fn moved(x: f32) -> Event {
        Event::PointerMoved(pos2(x, 0.0))
    }

    #[test]
    fn held_input_comes_out_whole_and_in_order_one_action_a_frame() {
        let frames = [
            vec![key(Key::Num6, true), Event::Text("6".to_owned())],
            vec![key(Key::Num6, false), key(Key::Enter, true)],
            vec![moved(2.0)],
            vec![button(2.0, true), button(2.0, false)],
            vec![button(2.0, true)],
            vec![moved(3.0), moved(40.0)],
            vec![button(40.0, false)],
        ];
        let mut queue = InputQueue { is_held: true, ..InputQueue::default() };
        queue.push([vec![moved(1.0)], frames.concat()].concat(), 0.0);
        assert_eq!(queue.pop(), [moved(1.0)], "the pointer moves meanwhile");
        assert_eq!(queue.pop(), []);
        queue.is_held = false;
        assert_eq!(frames.clone().map(|_| queue.pop()), frames);
        assert!(queue.is_empty());
    }

    #[test]
    fn a_double_click_is_known_by_when_it_came_however_long_it_waited() {
        let mut queue = InputQueue { is_held: true, ..InputQueue::default() };
        for (x, now) in [(2.0, 0.0), (3.0, 0.2), (3.0, 1.0), (40.0, 1.1)] {
            queue.push(vec![button(x, true), button(x, false)], now);
        }
        queue.is_held = false;
        for is_repeat in [false, true, false, false] {
            assert_eq!((queue.pop().len(), queue.gave_repeat), (2, is_repeat));
        }
    }

    #[test]
    fn a_key_that_is_kept_down_repeats_no_faster_than_it_is_answered() {
        let press = || vec![key(Key::U, true), Event::Text("u".to_owned())];
        let mut queue = InputQueue::default();
        for _ in 0..2 {
            queue.push(press(), 0.0);
            assert_eq!(queue.pop(), press());
        }
        queue.is_held = true;
        queue.push([press(), press(), vec![key(Key::U, false)], press()].concat(), 0.0);
        queue.is_held = false;
        assert_eq!(queue.pop(), [vec![key(Key::U, false)], press()].concat(), "a fresh press is kept");
        assert!(queue.is_empty());
    }

    #[test]
    fn a_shifted_key_that_is_typed_twice_is_no_repeat() {
        let (physical_key, modifiers) = (Some(Key::Num1), egui::Modifiers::NONE);
        let event = |key, pressed| Event::Key { key, physical_key, pressed, repeat: false, modifiers };
        let typed = vec![event(Key::Exclamationmark, true), Event::Text("!".into()), event(Key::Num1, false)];
        let mut queue = InputQueue::default();
        queue.push([typed.clone(), typed].concat(), 0.0);
        assert_eq!(queue.events.len(), 6);
    }
}
