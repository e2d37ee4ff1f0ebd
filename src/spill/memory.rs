//! A memory budget, as users write it.

use std::fmt;
use std::str::FromStr;

use bytesize::ByteSize;

use crate::Error;

/// Below this, buffers of fixed size outweigh the budget, and a forgotten unit is the likelier cause.
const LEAST: u64 = 1_000_000;

/// How much memory a build or a mining run works in. The default is 4 GB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory(u64);

impl Memory {
    /// The budget in bytes.
    pub fn bytes(self) -> usize {
        self.0 as usize
    }
}

impl Default for Memory {
    fn default() -> Self {
        Self(4_000_000_000)
    }
}

impl FromStr for Memory {
    type Err = Error;

    /// Reads sizes such as `4G`, `500M` and `1.5GiB`.
    fn from_str(size: &str) -> Result<Self, Error> {
        let bytes = size.parse::<ByteSize>().ok().map(|size| size.0).filter(|&bytes| bytes >= LEAST);
        bytes.map(Self).ok_or_else(|| {
            Error::Invalid(format!("`{size}` is not a memory size of at least 1M. Write it as 4G or 500M"))
        })
    }
}

impl fmt::Display for Memory {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        ByteSize(self.0).display().si_short().fmt(out)
    }
}
