//! The check that a sentence's heads form no cycle.

use super::Token;

/// Scratch space, kept from sentence to sentence.
#[derive(Default)]
pub(crate) struct Cycles {
    /// For each word, the walk that first reached it, from 1.
    walks: Vec<u16>,
}

impl Cycles {
    /// A word whose heads lead back to it. No word is visited twice. Heads must be in range.
    pub fn find(&mut self, words: &[Token]) -> Option<usize> {
        self.walks.clear();
        self.walks.resize(words.len(), 0);
        for (walk, start) in (1..).zip(0..words.len()) {
            let mut next = Some(start);
            while let Some(at) = next.filter(|&at| self.walks[at] == 0) {
                self.walks[at] = walk;
                next = words[at].head();
            }
            if next.is_some_and(|at| self.walks[at] == walk) {
                return next;
            }
        }
        None
    }
}
