//! Where the tests of the commit protocol step in. Outside them these calls compile to nothing.

use std::io;

/// Stands before each change to a directory, and each sync.
#[inline]
pub(crate) fn step() -> io::Result<()> {
    #[cfg(test)]
    crate::commit::tests::at_step()?;
    Ok(())
}

/// Stands before each attempt to lock.
#[inline]
pub(crate) fn lock() -> io::Result<()> {
    #[cfg(test)]
    crate::commit::tests::at_lock()?;
    Ok(())
}
