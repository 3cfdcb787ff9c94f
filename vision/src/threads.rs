//! The cap on worker threads.

use std::num::NonZeroUsize;

use crate::cv;

/// Why the threads could not be capped.
#[derive(Debug, thiserror::Error)]
#[error("cannot set the number of threads ({0}); try a smaller --threads, or leave it out")]
pub struct ThreadsError(String);

/// Caps the worker threads of this crate and of OpenCV. Call it once, before any frame is looked at.
pub fn limit_threads(most: NonZeroUsize) -> Result<(), ThreadsError> {
    let count = std::thread::available_parallelism().map_or(most, |cores| most.min(cores)).get();
    cv::limit_threads(count).map_err(|cause| ThreadsError(cause.message))?;
    rayon::ThreadPoolBuilder::new().num_threads(count).build_global().map_err(|cause| ThreadsError(cause.to_string()))
}
