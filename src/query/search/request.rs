//! A request as plain data, tied to no index, and its one-line text.

use std::fmt::{self, Display, Formatter, Write};

use itertools::Itertools;

use super::Expression;
use crate::graph::Upos;

/// A dependency pattern in a subset of Grew's request language.
///
/// It parses from text, and prints as one line that parses back to an equal request.
///
/// ```
/// use aserdex::graph::Upos;
/// use aserdex::query::search::{Clauses, Request, Test};
///
/// let mut pattern = Clauses::default();
/// pattern.node("T", [Test::upos(Upos::Noun)]).node("V", [Test::lemma("use")]).edge("V", "obl:for", "T");
/// let request = Request::from(pattern);
/// assert_eq!(request.to_string(), r#"pattern { T[upos=NOUN]; V[lemma="use"]; V -[obl:for]-> T }"#);
/// assert_eq!(request.to_string().parse::<Request>()?, request);
/// # Ok::<(), aserdex::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Request {
    /// What a match binds.
    pub pattern: Clauses,
    /// The `with` and `without` items, each judged on its own.
    pub filters: Vec<Filter>,
}

/// A condition on a match. Names that the pattern has stand for its words; others for further words.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    /// True for `with`, false for `without`.
    pub wanted: bool,
    /// What must, or must not, be found.
    pub clauses: Clauses,
}

/// The content of one pair of braces. Node names must be identifiers, such as `X1`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Clauses {
    nodes: Vec<Node>,
    links: Vec<Link>,
}

/// A named word.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// Its name.
    pub name: String,
    /// What the word must pass.
    pub tests: Vec<Test>,
}

/// A relation between two of [`Clauses::nodes`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Link {
    pub from: usize,
    pub relation: Relation,
    pub to: usize,
}

/// How one word stands to another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    /// `X -[label]-> Y`: X is a head of Y.
    Edge(Label),
    /// `X ->> Y`: one or more edges lead from X to Y.
    Path,
    /// `X < Y`: Y is the next word.
    Adjacent,
    /// `X << Y`: Y comes later.
    Before,
}

/// What an edge's label must be. No list may be empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    /// `->`
    Any,
    /// `-[nsubj|obj]->`
    OneOf(Vec<Value>),
    /// `-[^nsubj|obj]->`
    NoneOf(Vec<Value>),
    /// `-[1=obl, 2=in]->`: tests on `1`, the part before the colon, and `2`, the subtype.
    Parts(Vec<Test>),
}

/// A test on one feature.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    /// `form`, `lemma`, `upos`, `xpos`, or a morphological feature such as `Number`.
    pub feature: String,
    /// What its value must be.
    pub condition: Condition,
}

/// What a feature's value must be. No list may be empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// `Mood=Ind|Imp`
    OneOf(Vec<Value>),
    /// `Mood<>Ind|Imp`: the feature is there, with another value.
    NoneOf(Vec<Value>),
    /// `Mood`
    Present,
    /// `!Mood`
    Absent,
}

/// One alternative.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// This very text.
    Text(String),
    /// Any text that a regular expression matches whole.
    Regex(Expression),
}

impl Request {
    /// The names of the pattern's nodes, in order of first mention: the order of a match's positions.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.pattern.nodes.iter().map(|node| node.name.as_str())
    }

    /// The pattern, and then each filter's clauses.
    pub fn items(&self) -> impl Iterator<Item = &Clauses> {
        std::iter::once(&self.pattern).chain(self.filters.iter().map(|filter| &filter.clauses))
    }

    /// The keyword of each of [`items`](Self::items).
    pub(super) fn keywords(&self) -> impl Iterator<Item = &'static str> {
        let filters = self.filters.iter().map(|filter| if filter.wanted { "with" } else { "without" });
        std::iter::once("pattern").chain(filters)
    }
}

impl From<Clauses> for Request {
    fn from(pattern: Clauses) -> Self {
        Self { pattern, filters: Vec::new() }
    }
}

impl Clauses {
    /// The nodes, in order of first mention.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The edges, paths and order constraints.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// A node's place among [`nodes`](Self::nodes).
    pub fn position(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|node| node.name == name)
    }

    /// Adds tests to a node, which is new if need be.
    pub fn node(&mut self, name: &str, tests: impl IntoIterator<Item = Test>) -> &mut Self {
        let node = self.mention(name);
        self.nodes[node].tests.extend(tests);
        self
    }

    /// Relates two nodes, which are new if need be.
    pub fn link(&mut self, from: &str, relation: Relation, to: &str) -> &mut Self {
        let link = Link { from: self.mention(from), relation, to: self.mention(to) };
        self.links.push(link);
        self
    }

    /// Adds an edge with exactly this label.
    pub fn edge(&mut self, head: &str, label: &str, dependent: &str) -> &mut Self {
        self.link(head, Relation::Edge(Label::OneOf(vec![Value::Text(label.to_owned())])), dependent)
    }

    /// One of its links as a clause.
    pub(super) fn show(&self, link: &Link) -> impl Display {
        let (from, to) = (&self.nodes[link.from].name, &self.nodes[link.to].name);
        fmt::from_fn(move |out| write!(out, "{from} {} {to}", link.relation))
    }

    fn mention(&mut self, name: &str) -> usize {
        self.position(name).unwrap_or_else(|| {
            self.nodes.push(Node { name: name.to_owned(), tests: Vec::new() });
            self.nodes.len() - 1
        })
    }

    /// How many nodes need a clause of their own, for the links to mention the rest in order.
    fn declared(&self) -> usize {
        let mentions = || self.links.iter().flat_map(|link| [link.from, link.to]).unique();
        let tested = self.nodes.iter().rposition(|node| !node.tests.is_empty()).map_or(0, |last| last + 1);
        let enough = |&count: &usize| mentions().filter(|&node| node >= count).eq(count..self.nodes.len());
        (tested..self.nodes.len()).find(enough).unwrap_or(self.nodes.len())
    }
}

impl Test {
    /// `feature=value`
    pub fn equals(feature: &str, value: &str) -> Self {
        Self { feature: feature.to_owned(), condition: Condition::OneOf(vec![Value::Text(value.to_owned())]) }
    }

    /// `lemma="text"`
    pub fn lemma(text: &str) -> Self {
        Self::equals("lemma", text)
    }

    /// `upos=TAG`, or `!upos` for a missing tag.
    pub fn upos(upos: Upos) -> Self {
        match upos {
            Upos::Missing => Self { feature: "upos".to_owned(), condition: Condition::Absent },
            _ => Self::equals("upos", upos.name()),
        }
    }
}

impl Condition {
    /// The alternatives that it lists.
    pub fn values(&self) -> &[Value] {
        match self {
            Self::OneOf(values) | Self::NoneOf(values) => values,
            Self::Present | Self::Absent => &[],
        }
    }
}

impl Display for Request {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let items = self.keywords().zip(self.items());
        write!(
            out,
            "{}",
            items.format_with(" ", |(keyword, clauses), f| f(&format_args!("{keyword} {clauses}")))
        )
    }
}

impl Display for Clauses {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        out.write_char('{')?;
        for node in &self.nodes[..self.declared()] {
            write!(out, "{} {node}", std::mem::replace(&mut separator, ";"))?;
        }
        for link in &self.links {
            write!(out, "{} {}", std::mem::replace(&mut separator, ";"), self.show(link))?;
        }
        out.write_str(" }")
    }
}

impl Display for Node {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{}[{}]", self.name, self.tests.iter().format(", "))
    }
}

impl Display for Relation {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Edge(Label::Any) => out.write_str("->"),
            Self::Edge(Label::OneOf(values)) => write!(out, "-[{}]->", Alternatives(values, false)),
            Self::Edge(Label::NoneOf(values)) => write!(out, "-[^{}]->", Alternatives(values, false)),
            Self::Edge(Label::Parts(tests)) => write!(out, "-[{}]->", tests.iter().format(", ")),
            Self::Path => out.write_str("->>"),
            Self::Adjacent => out.write_str("<"),
            Self::Before => out.write_str("<<"),
        }
    }
}

impl Display for Test {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let feature = &self.feature;
        let values = Alternatives(self.condition.values(), feature == "lemma" || feature == "form");
        match self.condition {
            Condition::OneOf(_) => write!(out, "{feature}={values}"),
            Condition::NoneOf(_) => write!(out, "{feature}<>{values}"),
            Condition::Present => write!(out, "{feature}=*"),
            Condition::Absent => write!(out, "!{feature}"),
        }
    }
}

/// Values between bars, and whether to quote even the plain ones.
struct Alternatives<'a>(&'a [Value], bool);

impl Display for Alternatives<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let is_plain = |text: &str| {
            text.starts_with(|first: char| first.is_ascii_alphabetic())
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_:".contains(&byte))
        };
        for (at, value) in self.0.iter().enumerate() {
            out.write_str(if at > 0 { "|" } else { "" })?;
            match value {
                Value::Regex(expression) => write!(out, "re\"{}\"", expression.source())?,
                Value::Text(text) if !self.1 && is_plain(text) => out.write_str(text)?,
                Value::Text(text) => write_quoted(out, text)?,
            }
        }
        Ok(())
    }
}

fn write_quoted(out: &mut Formatter<'_>, text: &str) -> fmt::Result {
    out.write_char('"')?;
    for character in text.chars() {
        match character {
            '"' | '\\' => write!(out, "\\{character}")?,
            _ if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') => {
                write!(out, "{}", character.escape_unicode())?;
            }
            _ => out.write_char(character)?,
        }
    }
    out.write_char('"')
}
