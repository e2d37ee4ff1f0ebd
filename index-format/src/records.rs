//! The fixed-width records of graphs and their words, and the ids between them.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// Declares an id: a position in some column, stored as a little-endian integer.
#[macro_export]
macro_rules! id {
    ($(#[$doc:meta])* $name:ident($integer:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(zerocopy::FromBytes, zerocopy::IntoBytes, zerocopy::Immutable, zerocopy::KnownLayout)]
        #[repr(transparent)]
        pub struct $name(pub $integer);

        impl $name {
            /// The id as a position.
            #[inline]
            pub const fn at(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id! {
    /// A lower-cased lemma. Ids are ranks in byte order, so they compare as their texts do.
    WordId(u32)
}
id! {
    /// A distinct combination of form, lemma, tags and features.
    LexemeId(u32)
}
id! {
    /// A dependency label, subtype included.
    LabelId(u16)
}
id! {
    /// The name of an eventuality's pattern, such as `s-v-o`.
    PatternId(u16)
}
id! {
    /// A sentence, an eventuality or a pair. Each kind is numbered from 0.
    GraphId(u32)
}

const POSITION: u16 = 0x1fff;
const GLUED: u16 = 0x2000;
const SKELETON: u16 = 0x4000;
const EXTRA_EDGE: u16 = 0x8000;

/// The most words, further edges included, that a stored graph may have.
pub const MAX_GRAPH_WORDS: usize = 8000;

/// A word of a graph, with the edge from its first head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Token {
    /// The word's form, lemma and tags.
    pub lexeme: LexemeId,
    /// The head's position plus 1, or 0 for none, under the flags.
    head_and_flags: u16,
    /// The label of the edge from the head; `root` for the root.
    pub label: LabelId,
}

impl Token {
    /// A word whose head is at position `head`, counted from 0 and below [`MAX_GRAPH_WORDS`].
    #[inline]
    pub fn new(lexeme: LexemeId, head: Option<usize>, label: LabelId) -> Self {
        Self { lexeme, head_and_flags: 0, label }.attached(head, label)
    }

    /// The same word under another head and label.
    #[inline]
    #[must_use]
    pub fn attached(self, head: Option<usize>, label: LabelId) -> Self {
        debug_assert!(head.is_none_or(|head| head < MAX_GRAPH_WORDS));
        Self {
            head_and_flags: self.head_and_flags & !POSITION | head.map_or(0, |head| head as u16 + 1),
            label,
            ..self
        }
    }

    /// The same record in a graph that has `words` more words in front.
    #[inline]
    #[must_use]
    pub fn shifted(mut self, words: usize) -> Self {
        if self.head_and_flags & EXTRA_EDGE != 0 {
            self.lexeme.0 += words as u32;
        }
        self.attached(self.head().map(|head| head + words), self.label)
    }

    /// The head's position; `None` for the root and for a word that is not attached.
    #[inline]
    pub fn head(self) -> Option<usize> {
        usize::from(self.head_and_flags & POSITION).checked_sub(1)
    }

    /// Whether its head is at this position.
    #[inline]
    pub fn is_under(self, head: usize) -> bool {
        usize::from(self.head_and_flags & POSITION) == head + 1
    }

    /// Whether the next word follows without a space.
    pub fn is_glued(self) -> bool {
        self.head_and_flags & GLUED != 0
    }

    /// Whether the word fills a slot of its eventuality's pattern.
    pub fn is_skeleton(self) -> bool {
        self.head_and_flags & SKELETON != 0
    }

    /// Sets [`is_glued`](Self::is_glued).
    #[must_use]
    pub fn glued(self, glued: bool) -> Self {
        self.flagged(GLUED, glued)
    }

    /// Sets [`is_skeleton`](Self::is_skeleton).
    #[must_use]
    pub fn skeleton(self, skeleton: bool) -> Self {
        self.flagged(SKELETON, skeleton)
    }

    fn flagged(self, flag: u16, set: bool) -> Self {
        Self { head_and_flags: self.head_and_flags & !flag | if set { flag } else { 0 }, ..self }
    }
}

/// A dependency between two positions of a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    /// The governing word.
    pub head: usize,
    /// The governed word.
    pub dependent: usize,
    /// Their relation.
    pub label: LabelId,
}

impl Edge {
    /// The record that follows a graph's words to give one of them a further head or label.
    pub fn to_record(self) -> Token {
        Token::new(LexemeId(self.dependent as u32), Some(self.head), self.label).flagged(EXTRA_EDGE, true)
    }
}

/// A graph as records: its words, then any edges beyond a word's first.
#[derive(Clone, Copy, Debug)]
pub struct Structure<'a> {
    records: &'a [Token],
    words: usize,
}

impl<'a> Structure<'a> {
    /// Reads a graph's records.
    #[inline]
    pub fn new(records: &'a [Token]) -> Self {
        let extra = records.iter().rev().take_while(|record| record.head_and_flags & EXTRA_EDGE != 0).count();
        Self { records, words: records.len() - extra }
    }

    /// The words and the further edges.
    #[inline]
    pub fn records(self) -> &'a [Token] {
        self.records
    }

    /// The words, in sentence order.
    #[inline]
    pub fn tokens(self) -> &'a [Token] {
        &self.records[..self.words]
    }

    /// The edges that [`Token::head`] does not give. A sentence has none.
    #[inline]
    pub fn extra_edges(self) -> impl ExactSizeIterator<Item = Edge> + Clone + use<'a> {
        self.records[self.words..].iter().map(|record| Edge {
            head: record.head().unwrap_or(usize::MAX),
            dependent: record.lexeme.at(),
            label: record.label,
        })
    }

    /// Every edge.
    #[inline]
    pub fn edges(self) -> impl Iterator<Item = Edge> + Clone + use<'a> {
        let first = |(dependent, token): (usize, &Token)| {
            Some(Edge { head: token.head()?, dependent, label: token.label })
        };
        self.tokens().iter().enumerate().filter_map(first).chain(self.extra_edges())
    }
}

/// What matching needs of a lexeme. Its form and its lemma as written are stored apart.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, packed)]
pub struct LexemeRecord {
    /// The lower-cased lemma.
    pub word: WordId,
    /// The position of its XPOS and features in [`TAGS`](crate::parts::TAGS).
    pub tags: u32,
    /// The position of its UPOS in [`UPOS`].
    pub upos: u8,
}

/// The universal part-of-speech tags, in stored order. `_` is a missing tag.
pub const UPOS: [&str; 18] = [
    "_", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN", "PUNCT",
    "SCONJ", "SYM", "VERB", "X",
];

/// ASER's discourse senses, in stored order.
pub const SENSES: [&str; 15] = [
    "Precedence",
    "Succession",
    "Synchronous",
    "Reason",
    "Result",
    "Condition",
    "Contrast",
    "Concession",
    "Conjunction",
    "Instantiation",
    "Restatement",
    "ChosenAlternative",
    "Alternative",
    "Exception",
    "Co_Occurrence",
];

/// What makes two eventualities the same: ASER's `_id`, or a hash of words and edges.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(transparent)]
pub struct Key(pub [u8; 20]);

/// What was said of an eventuality by the files that held it as such, rather than in a sentence.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, packed)]
pub struct Import {
    /// The sum of its frequencies there.
    pub frequency: f64,
    /// 1 if those occurrences are asserted, else 0. Those in sentences say so in [`Source`].
    pub asserted: u8,
}

impl Import {
    /// That of an eventuality that only sentences hold.
    pub const NONE: Self = Self { frequency: 0.0, asserted: 1 };
}

/// One occurrence of an eventuality in a sentence. Sources order by sentence.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(transparent)]
pub struct Source(u32);

/// The most graphs of one kind that an index may hold; a [`Source`] has 31 bits for its sentence.
pub const MAX_GRAPHS: u64 = 2_000_000_000;

impl Source {
    /// An occurrence in `sentence`.
    pub fn new(sentence: GraphId, asserted: bool) -> Self {
        Self(sentence.0 << 1 | u32::from(asserted))
    }

    /// The sentence.
    pub fn sentence(self) -> GraphId {
        GraphId(self.0 >> 1)
    }

    /// Whether the sentence asserts the eventuality, rather than denies, asks or supposes it.
    pub fn is_asserted(self) -> bool {
        self.0 & 1 == 1
    }
}

/// Two eventualities and the senses that hold between them.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C, packed)]
pub struct PairRecord {
    /// The first eventuality.
    pub head: GraphId,
    /// The second eventuality.
    pub tail: GraphId,
    /// A bit for each of [`SENSES`] that has a weight.
    pub senses: u16,
}

impl PairRecord {
    /// The end that `end` is paired with.
    #[inline]
    pub fn other_end(self, end: GraphId) -> GraphId {
        if { self.head } == end { self.tail } else { self.head }
    }
}
