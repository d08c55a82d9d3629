//! An answer that is worked out on first need.

use std::sync::OnceLock;

use crate::error::Result;

/// A failure is not kept, since an interrupted question may be asked again.
///
/// No lock is held while the answer is worked out: a thread that waits for the pool takes on other jobs, and one of
/// those might ask for the same answer. Two threads may therefore both work it out, and the first one's is kept.
pub(crate) struct Lazy<T>(OnceLock<T>);

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Lazy<T> {
    pub fn known(&self) -> Option<&T> {
        self.0.get()
    }

    /// Takes the other's answer, if it has one and this has none.
    pub fn copy(&self, other: &Self)
    where
        T: Clone,
    {
        if let Some(answer) = other.known() {
            self.0.get_or_init(|| answer.clone());
        }
    }

    /// Takes this answer, if there is none yet.
    pub fn offer(&self, answer: T) {
        self.0.get_or_init(|| answer);
    }

    pub fn get(&self, work_out: impl FnOnce() -> Result<T>) -> Result<&T> {
        if let Some(answer) = self.0.get() {
            return Ok(answer);
        }
        let answer = work_out()?;
        Ok(self.0.get_or_init(|| answer))
    }
}
