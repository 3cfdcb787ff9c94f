//! A value that is worked out again only when its key changes.

/// The last key, and the value that goes with it.
pub struct Cache<K, V>(Option<(K, V)>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Cache<K, V> {
    /// The value for `key`, which is made only if the last key was another.
    pub fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &V {
        self.0.take_if(|(last, _)| *last != key);
        &self.0.get_or_insert_with(|| (key, make())).1
    }
}
