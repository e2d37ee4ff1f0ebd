//! The check that a sentence's heads form no cycle.

use super::report::{Fault, Sound};
use crate::graph::Token;

/// Scratch space, kept from sentence to sentence.
#[derive(Default)]
pub(super) struct Cycles {
    /// For each word, the walk that first reached it, from 1.
    walks: Vec<u16>,
}

impl Cycles {
    /// Walks up from each word, visiting none twice. Heads must be in range.
    pub fn check(&mut self, words: &[Token]) -> Sound<()> {
        self.walks.clear();
        self.walks.resize(words.len(), 0);
        for (walk, start) in (1..).zip(0..words.len()) {
            let mut next = Some(start);
            while let Some(at) = next.filter(|&at| self.walks[at] == 0) {
                self.walks[at] = walk;
                next = words[at].head();
            }
            if let Some(at) = next.filter(|&at| self.walks[at] == walk) {
                return Err(Fault::new("cycle", format!("the heads of word {} lead back to it", at + 1)));
            }
        }
        Ok(())
    }
}
