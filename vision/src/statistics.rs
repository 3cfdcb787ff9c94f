//! Defences against a few wild values: quantiles, and clamping.

use std::ops::Range;

/// `value`, or the nearer end of `limits` if it is beyond them.
#[inline(always)]
pub(crate) fn clamped(value: f32, limits: Range<f32>) -> f32 {
    value.clamp(limits.start, limits.end)
}

/// The value that a `share` of `values` lie below, or 0 if there are none. It reorders them.
pub fn quantile(values: &mut [f32], share: f32) -> f32 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f32 * share).round() as usize, f32::total_cmp).1
}

/// The middle of `values`, or 0 if there are none.
pub fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    quantile(&mut values.into_iter().collect::<Vec<_>>(), 0.5)
}
