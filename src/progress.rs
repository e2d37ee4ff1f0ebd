use crate::Result;

/// Hears how a long call is going, and can stop it. The library itself never prints.
pub trait Progress: Sync {
    /// A stage begins, with `total` steps if that is known.
    fn stage(&self, _name: &str, _total: Option<u64>) {}

    /// Steps are done. An error, usually [`Interrupted`](crate::Error::Interrupted), ends the call.
    fn advance(&self, _steps: u64) -> Result<()> {
        Ok(())
    }

    /// Something that the user should know, as one sentence.
    fn note(&self, _message: &str) {}

    /// Whether notes are worth their making, which may take longer than the answer.
    fn hears_notes(&self) -> bool {
        true
    }
}

/// Hears nothing.
pub struct Silent;

impl Progress for Silent {
    fn hears_notes(&self) -> bool {
        false
    }
}
