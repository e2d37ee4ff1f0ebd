//! The eventualities of ASER 1.0, which stores no edges: those of the skeleton follow from its pattern.

use smallvec::SmallVec;

use super::graphs::Graphs;
use crate::graph::{Dep, Token, Upos};
use crate::read::Part;
use crate::read::imported::check_length;
use crate::read::report::Sound;

/// What fills a slot of a pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Filler {
    Nominal,
    Verb,
    /// An adjective or, after a copula, a noun.
    Predicate,
    Preposition,
}

/// A slot: its filler, the slot of its head, and its label. A label `obl` gets the preposition.
type Slot = (Filler, usize, &'static str);

/// The slots of a pattern, in the usual order of their words.
#[rustfmt::skip]
fn slots(pattern: &str) -> &'static [Slot] {
    use Filler::{Nominal as N, Predicate as A, Preposition as X, Verb as V};
    const S: Slot = (N, 1, "nsubj");
    const PASSIVE: Slot = (N, 1, "nsubj:pass");
    const ROOT: Slot = (V, 1, "root");
    match pattern {
        "s-v" => &[S, ROOT],
        "s-v-o" => &[S, ROOT, (N, 1, "obj")],
        "s-v-a" => &[S, ROOT, (A, 1, "xcomp")],
        "s-v-o-o" => &[S, ROOT, (N, 1, "iobj"), (N, 1, "obj")],
        "s-be-a" => &[(N, 2, "nsubj"), (V, 2, "cop"), (A, 2, "root")],
        "s-be-o" => &[(N, 2, "nsubj"), (V, 2, "cop"), (N, 2, "root")],
        "s-v-be-a" => &[S, ROOT, (V, 3, "cop"), (A, 1, "xcomp")],
        "s-v-be-o" => &[S, ROOT, (V, 3, "cop"), (N, 1, "xcomp")],
        "s-v-v" => &[S, ROOT, (V, 1, "xcomp")],
        "s-v-v-o" => &[S, ROOT, (V, 1, "xcomp"), (N, 2, "obj")],
        "spass-v" => &[PASSIVE, ROOT],
        "s-v-X-o" | "s-v-p-o" => &[S, ROOT, (X, 3, "case"), (N, 1, "obl")],
        "s-v-o-X-o" | "s-v-o-p-o" => &[S, ROOT, (N, 1, "obj"), (X, 4, "case"), (N, 1, "obl")],
        "s-v-a-X-o" | "s-v-a-p-o" | "s-be-a-X-o" | "s-be-a-p-o" => {
            &[(N, 2, "nsubj"), (V, 2, "cop"), (A, 2, "root"), (X, 4, "case"), (N, 2, "obl")]
        }
        "spass-v-X-o" | "spass-v-p-o" => &[PASSIVE, ROOT, (X, 3, "case"), (N, 1, "obl")],
        _ => &[],
    }
}

#[rustfmt::skip]
fn is_preposition(word: &str) -> bool {
    matches!(word,
        "about" | "above" | "across" | "after" | "against" | "along" | "among" | "around" | "as" | "at"
        | "before" | "behind" | "below" | "beside" | "between" | "beyond" | "by" | "despite" | "down"
        | "during" | "for" | "from" | "in" | "inside" | "into" | "near" | "of" | "off" | "on" | "onto" | "out"
        | "outside" | "over" | "since" | "than" | "through" | "throughout" | "to" | "toward" | "towards"
        | "under" | "until" | "up" | "upon" | "with" | "within" | "without")
}

/// Words that keep a clause from being asserted, which no edge shows here.
#[rustfmt::skip]
fn withholds(word: &str) -> bool {
    matches!(word,
        "not" | "n't" | "never" | "no" | "neither" | "nor" | "nobody" | "nothing" | "none" | "rarely"
        | "seldom" | "hardly" | "if" | "whether" | "unless")
}

type Words<'a> = SmallVec<[&'a str; 16]>;
type Positions = SmallVec<[usize; 5]>;

fn split(column: &str) -> Words<'_> {
    column.split(' ').filter(|word| !word.is_empty()).collect()
}

/// For each slot, the skeleton word that fills it.
fn fill(slots: &[Slot], skeleton: &[&str], verbs: &[&str]) -> Option<Positions> {
    if slots.is_empty() || slots.len() != skeleton.len() {
        return None;
    }
    let of_kind = |kind| (0..slots.len()).filter(move |&slot| slots[slot].0 == kind);
    let preposition = of_kind(Filler::Preposition).next();
    let misplaced =
        |slot: usize| !is_preposition(skeleton[slot]) && skeleton.iter().any(|word| is_preposition(word));
    if of_kind(Filler::Verb).all(|slot| verbs.contains(&skeleton[slot]))
        && !preposition.is_some_and(misplaced)
    {
        return Some((0..slots.len()).collect());
    }
    // Something is fronted or inverted: place the words that can be known, and the rest around them.
    let (mut free, mut filled): (Positions, Positions) =
        ((0..slots.len()).collect(), SmallVec::from_elem(0, slots.len()));
    let mut take = |wanted: &dyn Fn(usize) -> bool, last: bool| {
        let place = if last {
            free.iter().rposition(|&at| wanted(at))
        } else {
            free.iter().position(|&at| wanted(at))
        };
        place.map(|place| free.remove(place))
    };
    for slot in of_kind(Filler::Verb) {
        filled[slot] = take(&|at| verbs.contains(&skeleton[at]), false)?;
    }
    if let Some(slot) = preposition {
        let at = take(&|at| is_preposition(skeleton[at]), false)?;
        // A stranded preposition has its object at the front.
        (filled[slot], filled[slot + 1]) =
            (at, take(&|object| object > at, false).or_else(|| take(&|_| true, false))?);
    }
    filled[0] = take(&|at| at < filled[1], true).or_else(|| take(&|_| true, false))?;
    for slot in (2..preposition.unwrap_or(slots.len())).filter(|&slot| slots[slot].0 != Filler::Verb) {
        filled[slot] = take(&|at| at > filled[1], false).or_else(|| take(&|_| true, false))?;
    }
    Some(filled)
}

/// Where each skeleton word is among the words. Of equal words the last is taken, since a head follows
/// its auxiliaries and compounds.
fn locate(skeleton: &[&str], words: &[&str]) -> SmallVec<[Option<usize>; 5]> {
    let mut end = words.len();
    let mut found: SmallVec<_> = skeleton
        .iter()
        .enumerate()
        .rev()
        .map(|(before, wanted)| {
            // A word that is lost must not claim an earlier twin, and with it the room of the words before.
            let at =
                words[..end].iter().rposition(|word| word == wanted).filter(|&at| at >= before.min(1))?;
            end = at;
            Some(at)
        })
        .collect();
    found.reverse();
    found
}

/// The columns of an eventuality.
pub(super) struct Row<'a> {
    pub pattern: &'a str,
    pub words: &'a str,
    pub skeleton: &'a str,
    /// The skeleton without its pronouns.
    pub clean_skeleton: &'a str,
    pub verbs: &'a str,
}

impl Row<'_> {
    /// `words` ends with the word in the slot, and begins after the skeleton word before it.
    fn upos(&self, (filler, _, label): Slot, words: &[&str], copular: bool) -> Upos {
        let word = words[words.len() - 1];
        let determined = words.iter().any(|word| {
            matches!(*word, "a" | "an" | "the" | "my" | "you" | "he" | "she" | "its" | "we" | "they" | "no")
        });
        match filler {
            Filler::Verb if label == "cop" => Upos::Aux,
            Filler::Verb => Upos::Verb,
            Filler::Preposition => Upos::Adp,
            _ if !self.clean_skeleton.split(' ').any(|clean| clean == word) => Upos::Pron,
            Filler::Predicate if !(copular && determined) => Upos::Adj,
            _ if word.bytes().all(|byte| byte.is_ascii_digit()) => Upos::Num,
            _ => Upos::Noun,
        }
    }

    /// Appends its records, and says whether its words allow it to be asserted.
    pub fn push(&self, graphs: &mut Graphs, Part { batch, report, .. }: &mut Part) -> Sound<bool> {
        let (words, skeleton, slots) = (split(self.words), split(self.skeleton), slots(self.pattern));
        check_length(words.len())?;
        let filled = fill(slots, &skeleton, &split(self.verbs)).unwrap_or_default();
        let located = if filled.is_empty() { SmallVec::new() } else { locate(&skeleton, &words) };
        let mut parsed: SmallVec<[_; 16]> =
            SmallVec::from_elem((Upos::Missing, None, Dep::Dep.id()), words.len());
        for (number, (&slot, &place)) in slots.iter().zip(&filled).enumerate() {
            let Some(at) = located[place] else { continue };
            let after = located[..place].iter().flatten().last().map_or(0, |before| before + 1);
            let upos = self.upos(slot, &words[after..=at], slots.iter().any(|slot| slot.2 == "cop"));
            let head = located[filled[slot.1]];
            let label = match slot.2 {
                _ if head.is_none() => "dep",
                "obl" => match skeleton[filled[number - 1]] {
                    "by" if slots[0].2 == "nsubj:pass" => "obl:agent",
                    // Labels are limited in number, and words are not.
                    preposition if is_preposition(preposition) => {
                        let nominal = head.is_some_and(|head| parsed[head].0 == Upos::Noun);
                        &format!("{}:{preposition}", if nominal { "nmod" } else { "obl" })
                    }
                    _ => "obl",
                },
                label => label,
            };
            parsed[at] = (upos, head.filter(|&head| head != at), batch.lexicon.labels.intern(label)?);
        }
        for (word, (upos, head, label)) in words.iter().zip(parsed) {
            let lexeme = graphs.lexeme(&mut batch.lexicon, word, upos, "", "O");
            batch.records.push(Token::new(lexeme, head, label).skeleton(upos != Upos::Missing));
        }
        let lost = located.iter().filter(|at| at.is_none()).count();
        report.count(
            "ASER 1.0 rows that could not be aligned, because a skeleton word is not among their words; they keep their other edges",
            (lost > 0).into(),
        );
        report.count(
            "ASER 1.0 rows that could not be aligned, because their skeleton does not fit their pattern; they have no edges",
            filled.is_empty().into(),
        );
        Ok(!words.iter().any(|word| withholds(word)))
    }
}
