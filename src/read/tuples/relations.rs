//! Relation names: one spelling for each, and which are wanted.

use foldhash::HashMap;
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::graph::Interner;
use crate::{Error, Progress, Result};

/// The ConceptNet relations that TransOMCS mines.
#[rustfmt::skip]
pub const PAPER_RELATIONS: [&str; 20] = [
    "AtLocation", "CapableOf", "Causes", "CausesDesire", "CreatedBy", "DefinedAs", "Desires", "HasA",
    "HasFirstSubevent", "HasLastSubevent", "HasPrerequisite", "HasProperty", "HasSubevent", "InstanceOf",
    "LocatedNear", "MadeOf", "MotivatedByGoal", "PartOf", "ReceivesAction", "UsedFor",
];

/// ConceptNet's other common relations.
#[rustfmt::skip]
const OTHER_RELATIONS: [&str; 17] = [
    "Antonym", "DerivedFrom", "DistinctFrom", "Entails", "FormOf", "HasContext", "InheritsFrom", "IsA",
    "MannerOf", "NotCapableOf", "NotDesires", "NotHasProperty", "NotUsedFor", "RelatedTo", "SimilarTo",
    "SymbolOf", "Synonym",
];

/// The most distinct relation names in a file.
const LIMIT: usize = 10_000;

/// A name without what copying and typing add to it.
fn tidy(name: &str) -> String {
    let name: String = name.nfkc().collect();
    let name = name.trim();
    name.strip_prefix("/r/").unwrap_or(name).trim_end_matches(['/', '.']).to_owned()
}

/// ConceptNet's spelling of one of its relations.
pub(super) fn known(name: &str) -> Option<&'static str> {
    let name = tidy(name);
    PAPER_RELATIONS.into_iter().chain(OTHER_RELATIONS).find(|known| known.eq_ignore_ascii_case(&name))
}

pub(super) struct Relations {
    /// The names as the file has them.
    written: Interner,
    /// For each of those, its one spelling, if it is wanted.
    spellings: Vec<Option<String>>,
    by_lower_case: HashMap<String, String>,
    only: Option<Vec<String>>,
    /// Whether `only` is the user's choice.
    chosen: bool,
    unwanted: u64,
}

impl Relations {
    pub fn new(chosen: Option<&[String]>, conceptnet: bool) -> Self {
        let only = match chosen {
            Some([all]) if all.eq_ignore_ascii_case("all") => None,
            Some(names) => Some(names.iter().map(|name| tidy(name)).collect()),
            None => conceptnet.then(|| PAPER_RELATIONS.map(str::to_owned).into()),
        };
        let (written, spellings, by_lower_case) = Default::default();
        Self { written, spellings, by_lower_case, only, chosen: chosen.is_some(), unwanted: 0 }
    }

    /// The spelling of a relation, if it is wanted.
    pub fn wanted(&mut self, written: &str) -> Result<Option<&str>> {
        let id = self.written.intern(written);
        if id == LIMIT {
            return Err(Error::Limit { what: "distinct relation names", limit: LIMIT as u64 });
        }
        if id == self.spellings.len() {
            let name = known(written).map_or_else(|| tidy(written), str::to_owned);
            let lower = name.to_lowercase();
            let wanted =
                self.only.as_ref().is_none_or(|only| only.iter().any(|name| name.to_lowercase() == lower));
            let spelling = self.by_lower_case.entry(lower).or_insert(name);
            self.spellings.push(wanted.then(|| spelling.clone()));
        }
        self.unwanted += u64::from(self.spellings[id].is_none());
        Ok(self.spellings[id].as_deref())
    }

    pub fn tell(&self, file: &str, progress: &dyn Progress) {
        if !self.chosen && self.unwanted > 0 {
            progress.note(&format!(
                "{file}: passed over {} rows outside the 20 relations of TransOMCS. --relations names others",
                self.unwanted
            ));
        }
        let asked = self.only.iter().flatten().filter(|_| self.chosen);
        let absent = asked.filter(|name| !self.by_lower_case.contains_key(&name.to_lowercase())).join(", ");
        if !absent.is_empty() {
            let present = self.by_lower_case.values().sorted().take(40).join(", ");
            progress.note(&format!("{file} has no tuple of {absent}. Its relations are {present}"));
        }
    }
}
