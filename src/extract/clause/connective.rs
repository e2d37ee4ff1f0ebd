//! English discourse connectives, and the sense that each signals.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::tree::Node;
use crate::graph::{Dep, Graph, Sense};

/// Where a connective stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::extract) enum Place {
    /// It opens a subordinate clause.
    Subordinator,
    /// It stands between two clauses.
    Coordinator,
    /// An adverbial that is a connective only where it opens its clause.
    Opener,
    /// An adverbial that is a connective anywhere before the predicate.
    Adverbial,
    /// An adverbial that may also follow the predicate.
    Floating,
}

/// What a connective says of the clause that it introduces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::extract) enum Force {
    Holds,
    Supposed,
    Denied,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::extract) struct Connective {
    /// Its lemmas.
    pub phrase: &'static str,
    pub place: Place,
    pub sense: Option<Sense>,
    /// Whether the clause that it introduces is the head of the pair, and not the tail.
    pub reversed: bool,
    pub force: Force,
}

/// Connectives that are alike but for their phrases, which commas separate.
const fn group(place: Place, sense: Option<Sense>, phrase: &'static str) -> Connective {
    Connective { phrase, place, sense, reversed: false, force: Force::Holds }
}

#[rustfmt::skip]
const GROUPS: &[Connective] = {
    use Force::{Denied, Supposed};
    use Place::*;
    use Sense::*;
    &[
        group(Subordinator, Some(Precedence), "before,until,till"),
        group(Subordinator, Some(Succession), "after,once,as soon as"),
        group(Subordinator, Some(Synchronous), "when,whenever,while,whilst"),
        group(Subordinator, Some(Reason), "because,since,now that"),
        group(Subordinator, Some(Result), "so that"),
        Connective { force: Supposed, ..group(Subordinator, Some(Condition), "if,as long as,so long as,in case") },
        group(Subordinator, Some(Contrast), "whereas"),
        group(Subordinator, Some(Concession), "although,though,even though,even when,despite,in spite of"),
        Connective { force: Supposed, ..group(Subordinator, Some(Concession), "even if") },
        Connective { force: Supposed, ..group(Subordinator, Some(Alternative), "unless") },
        group(Subordinator, Some(Exception), "except,except when,except that"),
        Connective {
            force: Denied, reversed: true,
            ..group(Subordinator, Some(ChosenAlternative), "instead of,rather than")
        },
        Connective { force: Supposed, ..group(Subordinator, None, "whether,as if,as though,lest") },
        Connective { force: Denied, ..group(Subordinator, None, "without") },

        group(Coordinator, Some(Conjunction), "and,&,nor,plus,as well as"),
        group(Coordinator, Some(Contrast), "but,yet"),
        group(Coordinator, Some(Alternative), "or,and/or"),
        group(Coordinator, Some(Result), "so"),
        group(Coordinator, Some(Reason), "for"),
        group(Coordinator, Some(Exception), "except"),
        Connective {
            force: Denied, reversed: true,
            ..group(Coordinator, Some(ChosenAlternative), "instead of,rather than")
        },

        group(Adverbial, Some(Precedence), "then,afterwards,afterward,subsequently,thereafter,after that"),
        group(Opener, Some(Precedence), "later,next"),
        group(Opener, Some(Succession), "previously,earlier,beforehand,before that"),
        group(Adverbial, Some(Synchronous), "meanwhile,in the meantime"),
        group(Opener, Some(Synchronous), "at the same time,simultaneously"),
        group(Adverbial, Some(Result), "thus,therefore,hence,consequently,thereby,as a result,as a consequence"),
        group(Opener, Some(Result), "so,accordingly,for this reason,for that reason,because of this"),
        group(Floating, Some(Contrast), "however,on the other hand"),
        group(Opener, Some(Contrast), "yet,in contrast,by contrast,conversely,on the contrary"),
        Connective { reversed: true, ..group(Adverbial, Some(Concession), "nevertheless,nonetheless,even so") },
        group(Adverbial, Some(Conjunction), "also,moreover,furthermore,additionally,in addition"),
        group(Opener, Some(Conjunction), "besides,similarly,likewise"),
        group(Floating, Some(Instantiation), "for example,for instance"),
        group(Opener, Some(Restatement), "in other word,in other words,that be,i.e.,in short"),
        group(Floating, Some(ChosenAlternative), "instead"),
        group(Opener, Some(ChosenAlternative), "rather"),
        group(Opener, Some(Alternative), "otherwise,alternatively,or else"),
    ]
};

/// A connective as seen from one of its words: the lemmas of its phrase, and which of them that is.
type Anchored = (Connective, Vec<&'static str>, usize);

/// The connectives that hold each word, longest first.
static BY_WORD: LazyLock<HashMap<&'static str, Vec<Anchored>>> = LazyLock::new(|| {
    let mut by_word = HashMap::<_, Vec<Anchored>>::default();
    for group in GROUPS {
        for phrase in group.phrase.split(',') {
            let words: Vec<_> = phrase.split(' ').collect();
            for (place, &word) in words.iter().enumerate() {
                by_word.entry(word).or_default().push((
                    Connective { phrase, ..*group },
                    words.clone(),
                    place,
                ));
            }
        }
    }
    by_word.values_mut().for_each(|all| all.sort_by_key(|(_, words, _)| std::cmp::Reverse(words.len())));
    by_word
});

/// The connective that a dependent of a predicate is, or heads.
pub(super) fn find(graph: Graph<'_>, node: &Node) -> Option<&'static Connective> {
    let fits = |connective: &Connective| match node.dep {
        Dep::Cc => connective.place != Place::Subordinator,
        Dep::Mark | Dep::Advmod => connective.place != Place::Coordinator,
        // "As a result of the war" is about the war.
        _ => !node.has(Dep::Nmod) && !matches!(connective.place, Place::Subordinator | Place::Coordinator),
    };
    let is_here = |words: &[&str], place: usize| {
        let span = node.at().checked_sub(place).map(|start| start..start + words.len());
        span.is_some_and(|span| {
            span.end <= graph.tokens().len() && span.zip(words).all(|(at, word)| graph.word(at) == *word)
        })
    };
    let candidates = BY_WORD.get(graph.word(node.at()))?;
    let found =
        candidates.iter().find(|(connective, words, place)| fits(connective) && is_here(words, *place));
    found.map(|(connective, ..)| connective)
}
