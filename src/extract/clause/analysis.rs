//! The arguments of one clause: its own, and those that it takes from the clauses around it.

use std::ops::Range;

use super::connective::{self, Place};
use super::preposition::preposition;
use super::tree::{Node, Tree};
use super::{Antecedent, Argument, Clause, MAX_CONJUNCTS, Source, is_finite, is_predicate, scope};
use crate::graph::{Dep, Graph, Upos};

/// One clause while it is being worked out.
pub(super) struct Analysis<'a> {
    pub graph: Graph<'a>,
    pub tree: &'a Tree,
    pub arguments: &'a mut Vec<Argument>,
    pub clause: &'a mut Clause,
    /// Its predicate.
    pub node: &'a Node,
}

impl Analysis<'_> {
    /// `all` are the clauses found so far, and `governor` the one whose predicate is this one's head.
    pub fn run(mut self, all: &[Clause], governor: Option<usize>) {
        self.read_dependents();
        self.find_outer_subject();
        self.find_stray_coordinator(all);
        self.find_antecedent(governor.map(|at| &all[at]));
        self.find_subjects(all, governor);
        self.find_objects(all);
    }

    fn subtype(&self, node: &Node) -> &str {
        if node.label == node.dep.id() { "" } else { self.graph.lexicon.labels.subtype(node.label) }
    }

    fn read_dependents(&mut self) {
        let (tree, predicate) = (self.tree, self.node);
        // Until its subject or its first verb, a clause is only opening.
        let mut opening = true;
        for node in tree.dependents(predicate) {
            let at = node.at();
            opening &= at < predicate.at() && !matches!(node.dep, Dep::Nsubj | Dep::Aux | Dep::Cop);
            match node.dep {
                // In "the fact is that dogs bark", the outer subject is not the one that barks.
                Dep::Nsubj | Dep::Csubj if self.subtype(node) != "outer" => {
                    self.clause.passive |= self.subtype(node) == "pass";
                    if self.clause.subject.is_none() || at < predicate.at() {
                        self.clause.subject = Some(at);
                    }
                }
                Dep::Aux => self.clause.passive |= self.subtype(node) == "pass",
                Dep::Cop if predicate.upos != Upos::Verb => self.clause.copula = Some(at),
                Dep::Compound if self.subtype(node) == "prt" => self.clause.particle = Some(at),
                Dep::Obj => self.clause.object = self.clause.object.or(Some(at)),
                Dep::Mark | Dep::Cc | Dep::Advmod => self.read_connective(node, opening),
                Dep::Obl | Dep::Nmod if node.has(Dep::Case) => self.read_connective(node, opening),
                _ => {}
            }
        }
    }

    fn read_connective(&mut self, node: &Node, opening: bool) {
        let Some(found) = connective::find(self.graph, node) else { return };
        let clause = &mut *self.clause;
        let before = node.at() < clause.predicate;
        let is_adverbial = match found.place {
            Place::Subordinator if opening => {
                clause.subordinator = clause.subordinator.or(Some(found));
                false
            }
            Place::Coordinator if before => {
                clause.coordinator = Some(found);
                false
            }
            Place::Subordinator | Place::Coordinator => false,
            Place::Opener => opening,
            Place::Adverbial => before,
            Place::Floating => true,
        };
        if is_adverbial && clause.adverbial.is_none() {
            clause.adverbial = Some((found, node.at()));
        }
    }

    /// "A knife is for cutting", "her plan is to win": the verb is the predicate of a copula, and its
    /// subject does not do it.
    fn find_outer_subject(&mut self) {
        let (tree, node) = (self.tree, self.node);
        let Some(copula) = tree.first(node, Dep::Cop).map(Node::at).filter(|_| node.upos == Upos::Verb)
        else {
            return;
        };
        let is_marked = tree.all(node, Dep::Mark).any(|mark| mark.at() > copula);
        if self.clause.subject.is_none_or(|subject| subject < copula && is_marked) {
            self.clause.subject = tree.first(node, Dep::Nsubj).map(Node::at);
            self.clause.copula = Some(copula);
        }
    }

    /// Text too short to show its scheme is read as UD v2, and may have its `cc` on the first conjunct.
    fn find_stray_coordinator(&mut self, all: &[Clause]) {
        let (tree, node) = (self.tree, self.node);
        let Some(previous) = self.clause.previous.filter(|_| !node.has(Dep::Cc)) else { return };
        let before = &tree[all[previous].predicate];
        if let Some(cc) = tree.all(before, Dep::Cc).find(|cc| (before.at()..node.at()).contains(&cc.at())) {
            self.read_connective(cc, true);
        }
    }

    fn find_antecedent(&mut self, governor: Option<&Clause>) {
        let (graph, tree, node) = (self.graph, self.tree, self.node);
        let inherited = governor.and_then(|governor| governor.antecedent);
        let noun = match (node.dep, self.subtype(node), node.head(), inherited) {
            (Dep::Acl, "relcl", Some(noun), _) => noun,
            (Dep::Acl, "", Some(noun), _) if self.clause.subject.is_none() && !node.has(Dep::Mark) => noun,
            (Dep::Conj, .., Some(first)) => first.noun,
            (Dep::Xcomp, ..) => return self.clause.antecedent = inherited,
            _ => return,
        };
        // The pronoun opens the clause, alone or in a phrase: "whose tail", "some of which".
        let opening = || tree.dependents(node).take_while(|word| word.at() < node.at()).take(4);
        let is_pronoun = |word: &&Node| {
            matches!(word.dep, Dep::Nsubj | Dep::Obj | Dep::Iobj | Dep::Obl | Dep::Nmod)
                && word.at() < node.at()
                && (matches!(graph.word(word.at()), "who" | "whom" | "whose" | "which" | "that")
                    || word.upos == Upos::Pron && graph.lexeme(word.at()).feats.contains("Rel"))
        };
        let pronoun = opening()
            .chain(opening().flat_map(|phrase| tree.all(phrase, Dep::Nmod)))
            .chain(tree.all(node, Dep::Xcomp).filter_map(|verb| tree.dependents(verb).next()))
            .find(is_pronoun)
            .map(Node::at);
        let is_place = pronoun.is_none() && opening().any(|word| graph.word(word.at()) == "where");
        if node.dep != Dep::Conj || pronoun.is_some() {
            self.clause.antecedent = Some(Antecedent { noun, pronoun, is_place });
        }
    }

    fn find_subjects(&mut self, all: &[Clause], governor: Option<usize>) {
        let node = self.node;
        if let Some(subject) = self.clause.subject {
            let referent = self.clause.referent(subject);
            self.clause.source = if referent == subject { Source::Own } else { Source::Antecedent };
            self.clause.subject = Some(referent);
            self.clause.subjects = self.fill(subject);
            return;
        }
        if let (Dep::Acl, Some(Antecedent { noun, pronoun: None, .. })) = (node.dep, self.clause.antecedent) {
            (self.clause.subject, self.clause.source) = (Some(noun), Source::Antecedent);
            self.clause.subjects = self.fill_with(noun);
            self.clause.passive |= self.is_bare_past_participle();
            return;
        }
        let Some(mut donor) = governor.map(|at| &all[at]) else { return };
        let source = match node.dep {
            Dep::Conj => {
                donor = self.clause.previous.map_or(donor, |previous| &all[previous]);
                self.clause.passive |=
                    (donor.passive || donor.copula.is_some()) && self.is_bare_past_participle();
                self.clause.lender = self.lender(donor);
                if donor.source == Source::Own { Source::Shared } else { donor.source }
            }
            Dep::Xcomp => Source::Controlled,
            Dep::Advcl if self.is_linked() => {
                self.clause.passive |= self.is_bare_past_participle();
                Source::Shared
            }
            _ => return,
        };
        let object_controls = node.dep == Dep::Xcomp && self.graph.word(donor.predicate) != "promise";
        let indirect = self.tree.first(&self.tree[donor.predicate], Dep::Iobj).map(Node::at);
        (self.clause.subject, self.clause.subjects) = match (donor.object, indirect) {
            (Some(object), _) if object_controls => (Some(object), donor.objects.clone()),
            (None, Some(indirect)) if object_controls => (Some(indirect), self.fill(indirect)),
            _ => (donor.subject, donor.subjects.clone()),
        };
        if self.clause.subject.is_some() {
            self.clause.source = source;
        }
    }

    /// Whether a connective ties it to its main clause: "before eating", "thus saving fuel".
    fn is_linked(&self) -> bool {
        let is_infinitive = || self.tree.all(self.node, Dep::Mark).any(|to| self.graph.word(to.at()) == "to");
        self.clause.subordinating().is_some_and(|found| found.sense.is_some()) && !is_infinitive()
    }

    /// The conjunct whose auxiliaries and negation a verb shares: "does not eat or drink", but not
    /// "did not eat and left".
    fn lender(&self, before: &Clause) -> Option<usize> {
        let lender = before.lender.unwrap_or(before.predicate);
        let is_alternative =
            self.clause.coordinator.is_some_and(|found| matches!(found.phrase, "or" | "nor"));
        let needs_auxiliary = self.tree[lender].has(Dep::Aux) && !is_finite(self.graph, self.node.at());
        let has_own = self.node.has(Dep::Aux) || self.node.has(Dep::Cop);
        (!has_own && (is_alternative || needs_auxiliary)).then_some(lender)
    }

    /// A participle with nothing to show its voice, as in "a tool used for cutting".
    fn is_bare_past_participle(&self) -> bool {
        let word = self.graph.lexeme(self.node.at());
        let by_tags = match word.xpos {
            "VBN" => true,
            "VBD" => self.node.dep != Dep::Conj,
            "" if word.feats.is_empty() => self.node.dep != Dep::Conj && !word.form.ends_with("ing"),
            _ => word.feats.contains("VerbForm=Part") && word.feats.contains("Tense=Past"),
        };
        by_tags && self.node.is_verb() && !self.node.has(Dep::Aux) && !self.node.has(Dep::Obj)
    }

    fn find_objects(&mut self, all: &[Clause]) {
        let (graph, tree, node) = (self.graph, self.tree, self.node);
        if self.clause.copula.is_some() {
            self.clause.objects = self.fill(node.at());
            return;
        }
        let first = self.clause.parent.map(|parent| &all[parent]).filter(|_| self.clause.previous.is_some());
        if let Some(object) = self.clause.object {
            self.clause.object = Some(self.clause.referent(object));
            self.clause.objects = self.fill(object);
        } else if let Some(first) = first.filter(|first| first.object.is_some_and(|at| at > node.at())) {
            // "Cats chase and eat mice": the object hangs on the first verb, and follows the last.
            (self.clause.object, self.clause.objects) = (first.object, first.objects.clone());
        } else if let Some(noun) = self.gap() {
            self.clause.object = Some(noun);
            self.clause.objects = self.fill_with(noun);
        } else if let Some(noun) = tree.first(node, Dep::Xcomp).filter(|noun| noun.upos.is_noun()) {
            // "Magma becomes lava."
            if !self.clause.passive && !noun.has(Dep::Cop) && !noun.has(Dep::Case) {
                self.clause.objects = self.fill(noun.at());
            }
        }

        let phrases = || tree.dependents(node).filter(|word| matches!(word.dep, Dep::Obl | Dep::Nmod));
        if let Some(agent) = phrases().find(|phrase| self.is_agent(phrase)) {
            self.clause.passive = true;
            self.clause.agent = Some(agent.at());
            self.clause.agents = self.fill(agent.at());
        }
        let start = self.arguments.len();
        for phrase in phrases().take(MAX_CONJUNCTS) {
            if self.clause.agent != Some(phrase.at()) && !scope::is_negated(graph, tree, phrase) {
                self.fill(phrase.at());
            }
        }
        self.clause.obliques = start..self.arguments.len().min(start + MAX_CONJUNCTS);
    }

    /// The noun that is the missing object of a relative clause without a pronoun: "the food dogs eat".
    fn gap(&self) -> Option<usize> {
        let Some(Antecedent { noun, pronoun: None, is_place: false }) = self.clause.antecedent else {
            return None;
        };
        let fills_gap = |word: &Node| match word.dep {
            Dep::Ccomp => true,
            Dep::Xcomp => word.is_verb() && !word.has(Dep::Obj),
            Dep::Obl => word.upos == Upos::Adp,
            Dep::Advmod => self.graph.word(word.at()).starts_with("wh"),
            _ => false,
        };
        let is_circumstance =
            matches!(self.graph.word(noun), "way" | "time" | "day" | "year" | "moment" | "place" | "reason");
        let is_object = self.clause.subject != Some(noun)
            && !self.clause.passive
            && !is_circumstance
            && self.graph.word(self.node.at()) != "be";
        (is_object && !self.tree.dependents(self.node).any(fills_gap)).then_some(noun)
    }

    fn is_agent(&self, phrase: &Node) -> bool {
        self.subtype(phrase) == "agent"
            || self.clause.passive
                && phrase.upos != Upos::Num
                && preposition(self.graph, self.tree, phrase) == Some("by")
                && !matches!(
                    self.graph.word(phrase.at()),
                    "century" | "end" | "time" | "then" | "now" | "far"
                )
    }

    /// Lists the words that fill a slot: a dependent and its conjuncts, or the noun that it stands for.
    fn fill(&mut self, first: usize) -> Range<usize> {
        let (graph, tree) = (self.graph, self.tree);
        let start = self.arguments.len();
        self.arguments.push(Argument { at: self.clause.referent(first) as u16, marked: first as u16 });
        // Conjuncts have conjuncts too: "cats or dogs and birds".
        let (mut word, mut marked, mut done) = (first, first as u16, start);
        loop {
            let room = MAX_CONJUNCTS - (self.arguments.len() - start);
            for conjunct in tree.all(&tree[word], Dep::Conj).take(room) {
                let is_clause = tree[first].dep != Dep::Csubj && is_predicate(conjunct);
                if !is_clause && !scope::is_excluded(graph, tree, conjunct) {
                    let at = conjunct.at() as u16;
                    self.arguments
                        .push(Argument { at, marked: if conjunct.has(Dep::Case) { at } else { marked } });
                }
            }
            done += 1;
            let Some(next) = self.arguments.get(done) else { return start..done };
            (word, marked) = (next.at.into(), next.marked);
        }
    }

    /// Fills a slot with an antecedent, whose conjuncts and preposition belong to another clause.
    fn fill_with(&mut self, noun: usize) -> Range<usize> {
        self.arguments.push(Argument { at: noun as u16, marked: noun as u16 });
        self.arguments.len() - 1..self.arguments.len()
    }
}
