//! Asserted clauses as subject-verb-object triples.

use super::preposition::preposition;
use super::{Argument, Clause, Clauses};
use crate::graph::{Dep, Graph, Upos};

/// One subject and one object of an asserted clause, as positions in its graph.
///
/// A clause gives its bare verb with every subject and every direct object, or with none where it
/// has none, and then the verb with each of its prepositional objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Triple<'a> {
    /// Who does it. For a passive that is the agent, unless [`passive`](Self::passive) is set.
    pub subject: Option<usize>,
    /// The verb, or the copula of a noun predicate.
    pub verb: usize,
    /// The verb's particle: `up` in "gives up".
    pub particle: Option<usize>,
    /// The object's preposition, with underscores between its words: `of`, `out_of`.
    pub preposition: Option<&'a str>,
    /// The direct object, the subject of a passive, the predicate noun, or the preposition's object.
    pub object: Option<usize>,
    /// Whether the subject undergoes the verb, as in "is made of wood". Only with a preposition.
    pub passive: bool,
    /// Whether this is the clause's one triple that counts for F(s,v), with this subject and preposition.
    pub counts_subject: bool,
    /// Whether this is the clause's one triple that counts for F(v,o), with this object.
    pub counts_object: bool,
}

impl Clauses {
    /// The triples of the asserted clauses. `graph` is the one last given to [`analyse`](Self::analyse).
    pub fn triples<'a>(&'a self, graph: Graph<'a>) -> impl Iterator<Item = Triple<'a>> {
        let counted = move |clause: &&Clause| clause.scope.is_asserted() && self.relates(graph, clause);
        self.all.iter().filter(counted).flat_map(move |clause| {
            let slot = |words: &std::ops::Range<usize>| &self.arguments[words.clone()];
            let subjects = slot(&clause.subjects);
            // "The book is on the shelf" has a prepositional object and no direct one.
            let is_phrase = clause.copula.is_some() && self.tree[clause.predicate].has(Dep::Case);
            let (doers, objects) = if clause.passive {
                (slot(&clause.agents), subjects)
            } else {
                (subjects, slot(&clause.objects))
            };
            let obliques = if is_phrase { slot(&clause.objects) } else { slot(&clause.obliques) };

            let bare = Triple {
                subject: None,
                verb: clause.copula.unwrap_or(clause.predicate),
                particle: clause.particle,
                preposition: None,
                object: None,
                passive: false,
                counts_subject: false,
                counts_object: false,
            };
            let direct = or_none(objects).enumerate().filter(move |_| !is_phrase);
            let direct =
                direct.flat_map(move |(nth, object)| with_each(doers, Triple { object, ..bare }, nth == 0));
            let marker =
                move |word: &Argument| preposition(graph, &self.tree, &self.tree[word.marked.into()]);
            let prepositional = obliques.iter().enumerate().filter_map(move |(nth, word)| {
                let preposition = Some(marker(word)?);
                let is_first = obliques[..nth].iter().all(|earlier| marker(earlier) != preposition);
                let triple =
                    Triple { preposition, object: Some(word.at.into()), passive: clause.passive, ..bare };
                Some(with_each(subjects, triple, is_first))
            });
            direct.chain(prepositional.flatten())
        })
    }

    /// Whether a clause relates things: an adjective predicate does not, nor does "there is".
    fn relates(&self, graph: Graph<'_>, clause: &Clause) -> bool {
        let predicate = &self.tree[clause.predicate];
        if clause.copula.is_some() {
            predicate.is_nominal()
        } else {
            let is_auxiliary = predicate.upos == Upos::Aux || graph.word(clause.predicate) == "be";
            predicate.is_verb() && (!is_auxiliary || predicate.has(Dep::Obj))
        }
    }
}

/// The positions in a slot, or one `None` if it is empty.
fn or_none(words: &[Argument]) -> impl Iterator<Item = Option<usize>> {
    (0..words.len().max(1)).map(|nth| words.get(nth).map(|word| word.at.into()))
}

fn with_each<'a>(
    subjects: &[Argument],
    triple: Triple<'a>,
    first_object: bool,
) -> impl Iterator<Item = Triple<'a>> {
    or_none(subjects).enumerate().map(move |(nth, subject)| Triple {
        subject,
        counts_subject: first_object && subject.is_some(),
        counts_object: nth == 0 && triple.object.is_some(),
        ..triple
    })
}
