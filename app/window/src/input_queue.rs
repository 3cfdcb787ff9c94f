//! Holds the players' input while a command awaits its reply, and hands it on one action a frame.
//!
//! So every key and click meets the state that the one before it left, however slow the disk or fast the typist.

use std::collections::{HashSet, VecDeque};

use egui::{Context, Event, Key, RawInput};

/// The events that egui has not been given yet.
#[derive(Default)]
pub(crate) struct InputQueue {
    /// Whether actions must wait. The pointer still moves, until an action is ahead of it in the queue.
    pub(crate) is_held: bool,
    events: VecDeque<Event>,
    keys_down: HashSet<Key>,
}

impl InputQueue {
    pub(crate) fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    /// A key's repeats do not pile up, or Undo would go on after it was let go.
    fn push(&mut self, events: Vec<Event>) {
        let mut events = events.into_iter().peekable();
        while let Some(event) = events.next() {
            let mut is_repeat = false;
            match event {
                Event::Key { key, pressed: true, .. } => is_repeat = !self.keys_down.insert(key),
                Event::Key { key, pressed: false, .. } => _ = self.keys_down.remove(&key),
                Event::WindowFocused(false) => self.keys_down.clear(),
                _ => {}
            }
            if is_repeat && (self.is_held || self.events.iter().any(is_action)) {
                events.next_if(|next| matches!(next, Event::Text(_)));
            } else {
                self.events.push_back(event);
            }
        }
    }

    /// The events for one frame.
    fn pop(&mut self) -> Vec<Event> {
        let count = match self.events.iter().position(is_action) {
            None => self.events.len(),
            Some(first) if self.is_held => first,
            Some(first) => match (&self.events[first], self.events.get(first + 1)) {
                // egui sees a drag only if the pointer has moved in a frame before it is let go.
                (Event::PointerButton { .. }, _) if first > 0 => first,
                (Event::PointerButton { pressed: true, .. }, Some(Event::PointerButton { pressed: false, .. }))
                | (Event::Key { .. }, Some(Event::Text(_))) => first + 2,
                _ => first + 1,
            },
        };
        self.events.drain(..count).collect()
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

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        self.push(std::mem::take(&mut input.events));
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
        queue.push([vec![moved(1.0)], frames.concat()].concat());
        assert_eq!(queue.pop(), [moved(1.0)], "the pointer moves meanwhile");
        assert_eq!(queue.pop(), []);
        queue.is_held = false;
        assert_eq!(frames.clone().map(|_| queue.pop()), frames);
        assert!(queue.is_empty());
    }

    #[test]
    fn a_key_that_is_kept_down_repeats_no_faster_than_it_is_answered() {
        let press = || vec![key(Key::U, true), Event::Text("u".to_owned())];
        let mut queue = InputQueue::default();
        for _ in 0..2 {
            queue.push(press());
            assert_eq!(queue.pop(), press());
        }
        queue.is_held = true;
        queue.push([press(), press(), vec![key(Key::U, false)], press()].concat());
        queue.is_held = false;
        assert_eq!(queue.pop(), [vec![key(Key::U, false)], press()].concat(), "a fresh press is kept");
        assert!(queue.is_empty());
    }
}
