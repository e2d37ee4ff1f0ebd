//! Regular expressions, run on a string or on a whole dictionary.

use std::cell::{Cell, RefCell};

use index_format::Dictionary;
use regex_automata::Anchored;
use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::meta::Regex;
use regex_automata::nfa::thompson;
use regex_automata::util::{start, syntax};

use crate::{Error, Result};

const NFA_BYTES: usize = 4 << 20;
const DFA_BYTES: usize = 32 << 20;

/// A valid regular expression in Rust's syntax, which must match a whole value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expression(String);

impl Expression {
    /// Checks what stands between the quotes of `re"..."`. An error is a byte offset and a cause.
    pub(super) fn parse(source: &str) -> std::result::Result<Self, (usize, String)> {
        let mut characters = source.char_indices();
        while let Some((at, character)) = characters.next() {
            if character == '\\'
                && let Some((_, operator @ ('|' | '(' | ')'))) = characters.next()
            {
                let cause = format!(
                    "`\\{operator}` is an operator in Grew's regular expressions and a plain character in \
                     Rust's, which these are. Write `{operator}` for the operator, or `[{operator}]` for the \
                     character"
                );
                return Err((at, cause));
            }
        }
        let refusal = |cause: &str| (0, format!("bad regular expression: {cause}"));
        let tree = syntax::parse(source).map_err(|error| {
            // The library draws its own caret above the cause, which is the last line.
            refusal(error.to_string().rsplit("error: ").next().unwrap_or_default())
        })?;
        if tree.properties().look_set().contains_word_unicode() {
            return Err(refusal(
                "it matches a whole word already. For a boundary inside one, write (?-u:\\b)",
            ));
        }
        let expression = Self(source.to_owned());
        expression.compile().map_err(|_| refusal("it is too large, or ends in a comment"))?;
        Ok(expression)
    }

    /// The expression as written.
    pub fn source(&self) -> &str {
        &self.0
    }

    fn whole(&self) -> String {
        format!(r"\A(?:{})\z", self.0)
    }

    fn too_complex(&self) -> Error {
        Error::Invalid(format!("the regular expression `{}` is too complex. Use fewer repetitions", self.0))
    }

    /// A matcher of whole strings.
    pub(super) fn compile(&self) -> Result<Regex> {
        let limited = Regex::config().nfa_size_limit(Some(NFA_BYTES)).dfa(false);
        Regex::builder().configure(limited).build(&self.whole()).map_err(|_| self.too_complex())
    }

    /// Adds the ranks of the strings that it matches, in any case. A prefix prunes the walk.
    pub(super) fn search(&self, dictionary: &Dictionary, ranks: &mut Vec<u32>) -> Result<()> {
        // The walk holds on to state ids, so a full cache must be an error rather than be cleared.
        let dfa = DFA::builder()
            .configure(DFA::config().cache_capacity(DFA_BYTES).minimum_cache_clear_count(Some(0)))
            .syntax(syntax::Config::new().case_insensitive(true))
            .thompson(thompson::Config::new().nfa_size_limit(Some(NFA_BYTES)))
            .build(&self.whole())
            .map_err(|_| self.too_complex())?;
        let walk = Walk { cache: RefCell::new(dfa.create_cache()), dfa, overflowed: Cell::new(false) };
        dictionary.search(&walk, |rank| ranks.push(rank))?;
        if walk.overflowed.get() { Err(self.too_complex()) } else { Ok(()) }
    }
}

/// A lazy DFA as `fst` wants it: only the states that the dictionary reaches are ever built.
struct Walk {
    dfa: DFA,
    cache: RefCell<Cache>,
    overflowed: Cell<bool>,
}

impl Walk {
    fn live<E>(&self, state: std::result::Result<LazyStateID, E>) -> Option<LazyStateID> {
        state.inspect_err(|_| self.overflowed.set(true)).ok().filter(|state| !state.is_dead())
    }
}

impl fst::Automaton for Walk {
    type State = Option<LazyStateID>;

    fn start(&self) -> Self::State {
        let anchored = start::Config::new().anchored(Anchored::Yes);
        self.live(self.dfa.start_state(&mut self.cache.borrow_mut(), &anchored))
    }

    fn is_match(&self, state: &Self::State) -> bool {
        let end = |state| self.live(self.dfa.next_eoi_state(&mut self.cache.borrow_mut(), state));
        state.and_then(end).is_some_and(|state| state.is_match())
    }

    fn can_match(&self, state: &Self::State) -> bool {
        state.is_some() && !self.overflowed.get()
    }

    fn accept(&self, state: &Self::State, byte: u8) -> Self::State {
        self.live(self.dfa.next_state(&mut self.cache.borrow_mut(), (*state)?, byte))
    }
}
