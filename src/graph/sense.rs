//! ASER's discourse senses.

use std::str::FromStr;

use index_format::SENSES;

use super::{Dep, LabelId};
use crate::Error;

/// How the tail of a pair relates to its head, in ASER's order and direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sense {
    /// The head happens before the tail.
    Precedence,
    /// The head happens after the tail.
    Succession,
    /// Both happen at once.
    Synchronous,
    /// The tail causes the head.
    Reason,
    /// The head causes the tail.
    Result,
    /// The head holds if the tail does.
    Condition,
    /// They differ.
    Contrast,
    /// The head holds despite the tail.
    Concession,
    /// Both hold.
    Conjunction,
    /// The tail is an example of the head.
    Instantiation,
    /// The tail rewords the head.
    Restatement,
    /// The tail replaces the head.
    ChosenAlternative,
    /// Either holds.
    Alternative,
    /// The tail is excepted from the head.
    Exception,
    /// They share a sentence, and the head comes first.
    CoOccurrence,
}

impl Sense {
    /// Every sense, in stored order.
    #[rustfmt::skip]
    pub const ALL: [Self; SENSES.len()] = [
        Self::Precedence, Self::Succession, Self::Synchronous, Self::Reason, Self::Result,
        Self::Condition, Self::Contrast, Self::Concession, Self::Conjunction, Self::Instantiation,
        Self::Restatement, Self::ChosenAlternative, Self::Alternative, Self::Exception, Self::CoOccurrence,
    ];

    /// ASER's name for it.
    pub fn name(self) -> &'static str {
        SENSES[self as usize]
    }

    /// Its bit in a pair's set of senses.
    pub const fn bit(self) -> u16 {
        1 << self as u16
    }

    /// The senses in a set.
    pub fn each(bits: u16) -> impl Iterator<Item = Self> + Clone {
        Self::ALL.into_iter().filter(move |sense| bits & sense.bit() != 0)
    }

    /// The label of the edge that it draws between a pair's roots, the same in every index.
    pub const fn label(self) -> LabelId {
        LabelId(Dep::ALL.len() as u16 + self as u16)
    }

    /// The sense that a label stands for.
    pub fn of_label(label: LabelId) -> Option<Self> {
        Self::ALL.get(label.at().checked_sub(Dep::ALL.len())?).copied()
    }
}

impl FromStr for Sense {
    type Err = Error;

    /// Ignores case, hyphens and underscores.
    fn from_str(name: &str) -> Result<Self, Error> {
        let plain = |name: &str| name.replace(['_', '-'], "").to_lowercase();
        let found = Self::ALL.into_iter().find(|sense| plain(sense.name()) == plain(name));
        found.ok_or_else(|| {
            Error::Invalid(format!("no sense is called `{name}`. The senses are {}", SENSES.join(", ")))
        })
    }
}

impl serde::Serialize for Sense {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
